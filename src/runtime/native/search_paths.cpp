#ifndef __EMSCRIPTEN__

#include "runtime/native/search_paths.h"

#include <cstdlib>

namespace netlathe {

std::string environmentText(const char* name) {
  const char* text = std::getenv(name);
  return text ? text : "";
}

Paths pythonFolders() {
  using std::filesystem::path;
  Paths folders{path(environmentText("VIRTUAL_ENV")) / "bin", path(environmentText("CONDA_PREFIX")) / "bin"};
  const std::string listed = environmentText("PATH") + ':';
  for (size_t start = 0, end = 0; (end = listed.find(':', start)) != std::string::npos; start = end + 1) {
    folders.emplace_back(listed.substr(start, end - start));
  }
  folders.push_back(path(environmentText("HOME")) / ".local/bin");
  // Code is never loaded from wherever the command happens to run.
  std::erase_if(folders, [](const path& folder) { return !folder.is_absolute(); });
  return folders;
}

}  // namespace netlathe

#endif
