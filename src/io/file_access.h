#pragma once

#include <memory>
#include <span>
#include <string>

#include "io/file_system.h"

namespace netlathe {

/// Creates `path` to succeed the file `replaced`, which may be missing, with bytes from `inputs`. It gets the owner
/// and mode of the first, but nobody else may use it who may not read all of the others.
std::unique_ptr<FileSink> createSuccessor(FileSystem& files, const std::string& path, const FileStatus& replaced,
                                          std::span<const SourceRef> inputs);

}  // namespace netlathe
