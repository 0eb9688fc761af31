#pragma once

// A program that answers requests on its standard input and output. For the native command alone.

#include <optional>
#include <string>

#include "ir/attribute.h"

namespace netlathe {

/// A message is a list of byte strings. The count and each length come first, as 64-bit integers.
class ChildProcess {
 public:
  /// The first word is the program, as a path or a name on PATH. What it writes to standard error is dropped.
  explicit ChildProcess(Strings command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Ends the program.
  ~ChildProcess();

  /// Nothing if the program did not start, or has ended.
  std::optional<Strings> ask(const Strings& request) const;

 private:
  int socket_ = -1;
  int process_ = 0;
};

}  // namespace netlathe
