#pragma once

#include <string>
#include <utility>
#include <vector>

#include "io/file_system.h"

namespace netlathe {

/// What lies below a folder. Paths are from there, sorted, and have "/" between their parts.
struct FolderTree {
  /// Each ends in "/", but for the first, which is empty.
  std::vector<std::string> folders;
  /// By their endings.
  std::vector<std::string> models;
  std::vector<std::string> others;
  /// With the cause.
  std::vector<std::pair<std::string, std::string>> unreadable;
};

/// `folder` ends in "/". It leaves out `.git`, and the folder whose real path is `skipped`. A link is followed to a
/// file in the tree, or beside the file that a model links to, as in the cache of Hugging Face. Any other could bring
/// a private file into a folder that is about to be published.
FolderTree listFolderTree(FileSystem& files, const std::string& folder, const std::string& skipped);

}  // namespace netlathe
