#pragma once

// A process that answers requests. Not for Windows or WebAssembly.

#include <functional>
#include <optional>
#include <string>

#include "ir/attribute.h"

namespace netlathe {

/// A message is a list of byte strings. The count and each length come first, as 64-bit integers.
class ChildProcess {
 public:
  /// A program that answers on its standard input and output. The first word is a path, or a name on PATH.
  explicit ChildProcess(Strings command);
  /// A copy of this process that only calls `answer`. It needs no program to start, so it also serves a library.
  explicit ChildProcess(const std::function<Strings(Strings request)>& answer);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Ends the process.
  ~ChildProcess();

  /// Nothing if the process did not start, has ended, or is silent for so many seconds.
  std::optional<Strings> ask(const Strings& request, double timeLimit);
  bool isOverdue() const { return isOverdue_; }

 private:
  /// Gives the far end, or -1.
  int connect();

  int socket_ = -1;
  int process_ = 0;
  bool isOverdue_ = false;
};

}  // namespace netlathe
