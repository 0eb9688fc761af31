#pragma once

#include <stdexcept>

#include "base/text.h"

namespace netlathe {

/// Bad input or a failed check. The message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option or argument that makes no sense, whatever the model.
class UsageError : public Error {
 public:
  using Error::Error;
};

template <typename... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(cat(parts...));
}

template <typename... Parts>
[[noreturn]] void failUsage(const Parts&... parts) {
  throw UsageError(cat(parts...));
}

}  // namespace netlathe
