#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace netlathe {

/// An exception as a front end shows it.
struct Failure {
  /// One line.
  std::string message;
  bool isUsage = false;
};

/// Call it in a `catch (...)`.
Failure currentFailure();

/// Runs `work`, and puts the file's name before the message of an Error that is not about usage.
void namingFile(std::string_view path, const std::function<void()>& work);

}  // namespace netlathe
