// The command line under Node. src/cli/main.cpp is its native counterpart.

#include <emscripten/bind.h>

#include "cli/command_line.h"
#include "host.h"
#include "runtime.h"

namespace netlathe {
namespace {

class NodeHost final : public Host {
 public:
  NodeHost(val process, val files, const val& links)
      : process_(std::move(process)), files_(std::move(files)), runtimes_(hostRuntimes(links)) {}

  FileSystem& files() override { return files_; }
  Runtimes* runtimes() override { return runtimes_.get(); }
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
  std::unique_ptr<Runtimes> runtimes_;
};

int runCommand(const val& words, const val& process, const val& files, const val& links) {
  NodeHost host(process, files, links);
  return runCommandLine(emscripten::vecFromJSArray<std::string>(words), host);
}

}  // namespace
}  // namespace netlathe

EMSCRIPTEN_BINDINGS(command) { emscripten::function("runCommand", &netlathe::runCommand); }
