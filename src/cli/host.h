#pragma once

#include <string>
#include <string_view>

#include "io/file_system.h"

namespace netlathe {

class Runtimes;

/// What the command line needs from the process that it runs in: a native one, or Node.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  virtual FileSystem& files() = 0;
  virtual Runtimes* runtimes() = 0;
  /// With any missing parents; one that exists is fine. Throws FileError.
  virtual void makeFolder(const std::string& path) = 0;
  /// To standard output. Throws Error.
  virtual void print(std::string_view text) = 0;
  /// To standard error. It never throws.
  virtual void printError(std::string_view text) = 0;
  virtual bool errorIsTerminal() = 0;

  /// From now on a request to stop only sets `isInterrupted`, so that temporary files can be removed first.
  virtual void deferInterrupts() {}
  virtual bool isInterrupted() { return false; }
};

}  // namespace netlathe
