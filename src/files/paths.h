#pragma once

// Questions about a path that is to be written.

#include <string>

#include "io/file_system.h"

namespace netlathe {

/// Fails if the folder of `path` is missing.
void requireFolderOf(FileSystem& files, const std::string& path);

/// Their folders exist.
bool isSameFolder(FileSystem& files, const std::string& a, const std::string& b);
/// Whether writing `a` would replace `b`. Their folders exist.
bool isSameFile(FileSystem& files, const std::string& a, const std::string& b);

}  // namespace netlathe
