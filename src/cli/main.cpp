// The native command. wasm/command.cpp is its counterpart under Node.

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "cli/command_line.h"
#include "cli/platform/process.h"
#include "io/native_path.h"
#include "io/system_cause.h"
#include "runtime/native/native_runtimes.h"

namespace netlathe {
namespace {

volatile std::sig_atomic_t pendingSignal = 0;

class NativeHost final : public Host {
 public:
  FileSystem& files() override { return nativeFileSystem(); }
  Runtimes* runtimes() override { return runtimes_.get(); }

  void makeFolder(const std::string& path) override {
    std::error_code error;
    std::filesystem::create_directories(nativePath(path), error);
    if (error) throw FileError(systemCause(error));
  }

  void print(std::string_view text) override {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
      fail("cannot write to standard output: ", std::strerror(errno));
    }
  }

  void printError(std::string_view text) override { std::fwrite(text.data(), 1, text.size(), stderr); }
  bool errorIsTerminal() override { return standardErrorIsTerminal(); }

  void deferInterrupts() override {
    for (const int number : stopSignals()) {
      // A second signal ends the process at once. One that the parent ignores, as nohup does, stays ignored.
      const auto previous = std::signal(number, [](int received) {
        pendingSignal = received;
        std::signal(received, SIG_DFL);
      });
      if (previous == SIG_IGN) std::signal(number, SIG_IGN);
    }
  }

  bool isInterrupted() override { return pendingSignal != 0; }

 private:
  std::unique_ptr<Runtimes> runtimes_ = nativeRuntimes();
};

}  // namespace
}  // namespace netlathe

int main(int argc, char** argv) {
  netlathe::NativeHost host;
  const int status = netlathe::runCommandLine(netlathe::startProcess({argv + 1, argv + argc}), host);
  if (host.isInterrupted()) std::raise(netlathe::pendingSignal);
  return status;
}
