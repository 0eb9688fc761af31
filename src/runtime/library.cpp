#include "runtime/library.h"

#include "base/error.h"

#ifdef __EMSCRIPTEN__

namespace netlathe {

void* findRuntimeEntry() {
  fail("the WebAssembly command cannot load ONNX Runtime; use the native command, with 'pip install onnxruntime'");
}

}  // namespace netlathe

#else

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <string>

#include "runtime/search_paths.h"

namespace netlathe {
namespace {

constexpr const char* kRuntimeVariable = "NETLATHE_ONNXRUNTIME";

Paths entriesStartingWith(const std::filesystem::path& folder, std::string_view prefix) {
  Paths paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().filename().string().starts_with(prefix)) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

void addLibrariesIn(const std::filesystem::path& folder, Paths& libraries) {
  for (const auto& path : entriesStartingWith(folder, "libonnxruntime.")) libraries.push_back(path);
}

Paths usualLibraries() {
  Paths libraries;
  std::error_code error;
  addLibrariesIn(std::filesystem::read_symlink("/proc/self/exe", error).parent_path(), libraries);
  libraries.insert(libraries.end(), {"libonnxruntime.so.1", "libonnxruntime.so", "libonnxruntime.dylib"});
  for (const auto& folder : pythonFolders()) {
    for (const auto& python : entriesStartingWith(folder.parent_path() / "lib", "python3")) {
      addLibrariesIn(python / "site-packages/onnxruntime/capi", libraries);
      addLibrariesIn(python / "dist-packages/onnxruntime/capi", libraries);
    }
  }
  return libraries;
}

/// The library is never closed, as its threads outlive its sessions.
void* firstEntryOf(const Paths& libraries) {
  for (const auto& path : libraries) {
    void* library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (void* entry = library ? ::dlsym(library, "OrtGetApiBase") : nullptr) return entry;
  }
  return nullptr;
}

}  // namespace

void* findRuntimeEntry() {
  const std::string chosen = environmentText(kRuntimeVariable);
  if (chosen.empty()) {
    if (void* entry = firstEntryOf(usualLibraries())) return entry;
    fail("ONNX Runtime was not found; run 'pip install onnxruntime', or set ", kRuntimeVariable, " to its library");
  }
  Paths libraries;
  addLibrariesIn(chosen, libraries);
  if (libraries.empty()) libraries.emplace_back(chosen);
  if (void* entry = firstEntryOf(libraries)) return entry;
  const char* cause = ::dlerror();
  fail(kRuntimeVariable, " does not lead to ONNX Runtime's library: ", printable(cause ? cause : chosen));
}

}  // namespace netlathe

#endif
