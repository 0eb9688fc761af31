// The command line under Node. src/cli/main.cpp is its native counterpart.

#include <emscripten/bind.h>

#include "cli/command_line.h"
#include "host.h"

namespace netlathe {
namespace {

class NodeHost final : public Host {
 public:
  NodeHost(val process, val files) : process_(std::move(process)), files_(std::move(files)) {}

  FileSystem& files() override { return files_; }
  void makeFolder(const std::string& path) override { callHost(process_, "makeFolder", path); }

  void print(std::string_view text) override {
    try {
      callHost(process_, "print", std::string(text));
    } catch (const FileError& error) {
      fail("cannot write to standard output: ", error.what());
    }
  }

  void printError(std::string_view text) override { process_.call<void>("printError", std::string(text)); }
  bool errorIsTerminal() override { return process_["errorIsTerminal"].isTrue(); }

 private:
  val process_;
  HostFileSystem files_;
};

int runCommand(const val& words, const val& process, const val& files) {
  NodeHost host(process, files);
  return runCommandLine(emscripten::vecFromJSArray<std::string>(words), host);
}

}  // namespace
}  // namespace netlathe

EMSCRIPTEN_BINDINGS(command) { emscripten::function("runCommand", &netlathe::runCommand); }
