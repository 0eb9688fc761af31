#include <unistd.h>

#include <csignal>

#include "cli/platform/process.h"

namespace netlathe {

std::vector<std::string> startProcess(std::vector<std::string> words) {
  // A limit on the size of files then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  return words;
}

bool standardErrorIsTerminal() { return ::isatty(STDERR_FILENO) == 1; }

std::span<const int> stopSignals() {
  static constexpr int kSignals[] = {SIGINT, SIGTERM, SIGHUP};
  return kSignals;
}

}  // namespace netlathe
