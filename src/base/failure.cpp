#include "base/failure.h"

#include <new>

#include "base/error.h"

namespace netlathe {

Failure currentFailure() {
  try {
    throw;
  } catch (const UsageError& error) {
    return {.message = error.what(), .isUsage = true};
  } catch (const Error& error) {
    return {.message = error.what()};
  } catch (const std::bad_alloc&) {
    return {.message = "out of memory"};
  } catch (const std::exception& error) {
    return {.message = cat("internal error: ", printable(error.what()))};
  }
}

void namingFile(std::string_view path, const std::function<void()>& work) {
  try {
    work();
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception&) {
    fail(printable(path), ": ", currentFailure().message);
  }
}

}  // namespace netlathe
