#ifdef _WIN32

#include <windows.h>

#include "io/system_cause.h"
#include "runtime/native/shared_library.h"

namespace netlathe {

void* loadSymbol(const std::filesystem::path& library, const char* symbol, std::string& cause) {
  // What it depends on may lie beside it, but is never taken from the working folder.
  std::error_code error;
  const HMODULE module = ::LoadLibraryExW(std::filesystem::absolute(library, error).make_preferred().c_str(), nullptr,
                                          LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  const FARPROC address = module ? ::GetProcAddress(module, symbol) : nullptr;
  if (!address) cause = systemCause({static_cast<int>(::GetLastError()), std::system_category()});
  return reinterpret_cast<void*>(address);
}

std::filesystem::path programPath() {
  constexpr DWORD kLongestPath = 32768;
  std::wstring path(kLongestPath, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return path;
}

}  // namespace netlathe

#endif
