#pragma once

// Questions about a path that is to be written.

#include <string>

#include "io/file_system.h"
#include "options/options.h"

namespace netlathe {

/// Fails if the folder of `path` is missing.
void requireFolderOf(FileSystem& files, const std::string& path);

/// Their folders exist.
bool isSameFolder(FileSystem& files, const std::string& a, const std::string& b);
/// Whether writing `a` would replace `b`. Their folders exist.
bool isSameFile(FileSystem& files, const std::string& a, const std::string& b);

/// Of the sources, and of all that the options may read: a profile, and samples.
Strings pathsNamedBy(const Options& options, const std::vector<SourceRef>& sources = {});

/// Throws UsageError if writing `path` would replace one of `read`. `writer` is what the message calls it.
void refuseOverwriting(FileSystem& files, std::string_view writer, const std::string& path, const Strings& read);

}  // namespace netlathe
