#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/platform/process.h"
#include "io/native_path.h"

namespace netlathe {

std::vector<std::string> startProcess(std::vector<std::string> words) {
  // Line endings stay as they are on every other system.
  ::_setmode(::_fileno(stdout), _O_BINARY);
  // The console outlives the process, so it gets its own code page back.
  static const UINT kCodePage = ::GetConsoleOutputCP();
  ::SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { ::SetConsoleOutputCP(kCodePage); });

  // The words of `main` have lost every character that the system's code page lacks.
  int count = 0;
  if (wchar_t** wide = ::CommandLineToArgvW(::GetCommandLineW(), &count)) {
    words.clear();
    for (int index = 1; index < count; ++index) words.push_back(textOfPath(wide[index]));
    ::LocalFree(wide);
  }
  return words;
}

bool standardErrorIsTerminal() {
  DWORD mode = 0;
  const HANDLE console = ::GetStdHandle(STD_ERROR_HANDLE);
  return ::GetConsoleMode(console, &mode) && ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::span<const int> stopSignals() {
  static constexpr int kSignals[] = {SIGINT, SIGTERM, SIGBREAK};
  return kSignals;
}

}  // namespace netlathe
