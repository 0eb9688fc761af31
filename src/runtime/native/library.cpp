#ifndef __EMSCRIPTEN__

#include "runtime/native/library.h"

#include <algorithm>
#include <filesystem>
#include <string>

#include "base/error.h"
#include "io/native_path.h"
#include "runtime/native/search_paths.h"
#include "runtime/native/shared_library.h"

namespace netlathe {
namespace {

constexpr const char* kRuntimeVariable = "NETLATHE_ONNXRUNTIME";

Paths entriesStartingWith(const std::filesystem::path& folder, std::string_view prefix) {
  Paths paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (textOfPath(entry.path().filename()).starts_with(prefix)) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

void addLibrariesIn(const std::filesystem::path& folder, Paths& libraries) {
  for (const auto& path : entriesStartingWith(folder, cat(kLibraryPrefix, "onnxruntime."))) libraries.push_back(path);
}

Paths usualLibraries() {
  Paths libraries;
  addLibrariesIn(programPath().parent_path(), libraries);
  // Windows has no folders for libraries that a user installs, and its own onnxruntime.dll is old.
  if (!kLibraryPrefix.empty()) {
    libraries.insert(libraries.end(), {"libonnxruntime.so.1", "libonnxruntime.so", "libonnxruntime.dylib"});
  }
  for (const auto& folder : pythonFolders()) {
    for (const auto& python : entriesStartingWith(folder.parent_path() / "lib", "python3")) {
      addLibrariesIn(python / "site-packages/onnxruntime/capi", libraries);
      addLibrariesIn(python / "dist-packages/onnxruntime/capi", libraries);
    }
  }
  return libraries;
}

/// The library is never closed, as its threads outlive its sessions.
void* firstEntryOf(const Paths& libraries, std::string& cause) {
  for (const auto& path : libraries) {
    if (void* entry = loadSymbol(path, "OrtGetApiBase", cause)) return entry;
  }
  return nullptr;
}

}  // namespace

void* findRuntimeEntry(const std::string& place) {
  const std::string chosen = place.empty() ? environmentText(kRuntimeVariable) : place;
  std::string cause = chosen;
  if (chosen.empty()) {
    if (void* entry = firstEntryOf(usualLibraries(), cause)) return entry;
    fail("ONNX Runtime was not found; run 'pip install onnxruntime', or set ", kRuntimeVariable, " to its library");
  }
  Paths libraries;
  addLibrariesIn(chosen, libraries);
  if (libraries.empty()) libraries.emplace_back(chosen);
  if (void* entry = firstEntryOf(libraries, cause)) return entry;
  fail(place.empty() ? kRuntimeVariable : quote(place), " does not lead to ONNX Runtime's library: ", printable(cause));
}

}  // namespace netlathe

#endif
