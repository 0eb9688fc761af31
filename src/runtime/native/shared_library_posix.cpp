#if !defined(__EMSCRIPTEN__) && !defined(_WIN32)

#include <dlfcn.h>

#ifdef __APPLE__
#include <limits.h>
#include <mach-o/dyld.h>
#endif

#include "runtime/native/shared_library.h"

namespace netlathe {

void* loadSymbol(const std::filesystem::path& library, const char* symbol, std::string& cause) {
  void* handle = ::dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = handle ? ::dlsym(handle, symbol) : nullptr;
  if (const char* error = address ? nullptr : ::dlerror()) cause = error;
  return address;
}

std::filesystem::path programPath() {
  std::error_code error;
#ifdef __APPLE__
  char path[PATH_MAX] = {};
  uint32_t size = sizeof path;
  ::_NSGetExecutablePath(path, &size);
  return std::filesystem::canonical(path, error);
#else
  return std::filesystem::read_symlink("/proc/self/exe", error);
#endif
}

}  // namespace netlathe

#endif
