#pragma once

// Where runtimes are looked for. For the native command alone.

#include <filesystem>
#include <string>
#include <vector>

namespace netlathe {

using Paths = std::vector<std::filesystem::path>;

/// Empty if the variable is not set.
std::string environmentText(const char* name);

/// The folders that may hold a Python, the active one first.
Paths pythonFolders();

}  // namespace netlathe
