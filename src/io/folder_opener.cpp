// Which files a model may use as its data.

#include <optional>
#include <string_view>

#include "io/file_system.h"
#include "io/path.h"

namespace netlathe {
namespace {

/// The rest are opened for each read: PyTorch writes a file for each of thousands of weights.
constexpr size_t kMostHeldDataFiles = 8;

/// Of a real path. Empty at the top.
std::string_view parentOf(std::string_view path) {
  const std::string_view prefix = folderPrefix(path);
  return prefix.substr(0, prefix.size() - (prefix.empty() ? 0 : 1));
}

// In the cache of huggingface_hub, CACHE/REPOSITORY/snapshots/REVISION/FILE is a link to CACHE/REPOSITORY/blobs/TAG.
// That is a file, or a link into a store that all repositories share: CACHE/blobs/XX/HASH.

/// CACHE/REPOSITORY for a folder in a snapshot, and otherwise nothing.
std::string_view repositoryOf(std::string_view folder) {
  for (; !folder.empty(); folder = parentOf(folder)) {
    if (fileName(folder) == "snapshots" && fileName(parentOf(folder)).find("--") != std::string_view::npos) break;
  }
  return parentOf(folder);
}

/// CACHE for a file in the shared store, and otherwise nothing.
std::string_view cacheOfSharedBlob(FileSystem& files, std::string_view file) {
  const std::string_view store = parentOf(parentOf(file));
  const bool isBlob = fileName(store) == "blobs" && fileName(file).size() == 64 &&
                      fileName(parentOf(file)) == fileName(file).substr(0, 2) &&
                      files.kind(cat(store, "/.huggingface-shared-blobs")) == FileKind::File;
  return isBlob ? parentOf(store) : "";
}

/// For data outside the folder. All three are real paths.
bool belongsToModel(FileSystem& files, std::string_view data, std::string_view folder, std::string_view model) {
  if (liesInFolder(data, folderPrefix(model))) return true;
  const std::string_view repository = repositoryOf(folder);
  if (!repository.empty() && fileName(parentOf(data)) == "blobs" && parentOf(parentOf(data)) == repository) return true;
  const std::string_view cache = cacheOfSharedBlob(files, data);
  if (cache.empty()) return false;
  const bool isRepositoryBlob = fileName(parentOf(model)) == "blobs" && parentOf(parentOf(parentOf(model))) == cache;
  return parentOf(repository) == cache || isRepositoryBlob || cacheOfSharedBlob(files, model) == cache;
}

}  // namespace

SourceOpener folderOpener(FileSystem& files, const std::string& modelPath) {
  return [&files, modelPath, opened = size_t{0}](const std::string& relativePath) mutable {
    const std::optional<std::string> confined = confinedPath(relativePath);
    if (!confined) fail("the data file ", quote(relativePath), " lies outside the model's folder");
    const std::string path = cat(folderPrefix(modelPath), *confined);
    if (files.kind(path) == FileKind::Missing) fail("the data file '", printable(path), "' is missing");
    const std::string real = files.realPath(path);
    const std::string folder = files.realPath(folderOf(modelPath));
    const bool isLinkedIn = !liesInFolder(real, folder);
    if (isLinkedIn && !belongsToModel(files, real, folder, files.realPath(modelPath))) {
      fail("the data file ", quote(relativePath), " is a link that leads outside the model's folder");
    }
    SourceRef data =
        openFile(files, path, ++opened <= kMostHeldDataFiles ? FileSystem::Hold::Open : FileSystem::Hold::ByName);
    if (const OpenedFile* file = OpenedFile::of(*data)) file->isLinkedIn = isLinkedIn;
    return data;
  };
}

}  // namespace netlathe
