#include "files/data_users.h"

#include <algorithm>

#include "formats/onnx/onnx_format.h"
#include "io/path.h"
#include "io/staged_file.h"

namespace netlathe {

std::set<std::string> dataFilesOf(FileSystem& files, const std::string& path) {
  constexpr uint64_t kBytesToRecognize = 4096;
  if (files.status(path).kind != FileKind::File) return {};
  const SourceRef source = files.open(path, FileSystem::Hold::ByName);
  Bytes head(static_cast<size_t>(std::min(source->size(), kBytesToRecognize)));
  source->read(0, head);
  return hasEnding(path, ".onnx") || looksLikeOnnx(head) ? dataLocationsIn(source) : std::set<std::string>{};
}

DataUsers::DataUsers(FileSystem& files, const std::string& output, const std::vector<std::string>& names)
    : files_(files), folder_(folderPrefix(output)) {
  const std::string outputEntry = entryPath(files, output);
  const uint32_t outputOwner = files.status(output).owner;
  for (const std::string& name : names) {
    if (isStagedName(name) || name == fileName(output)) continue;
    const std::string path = folder_ + name;
    bool mayBeModel = true;
    try {
      // A shared folder such as /tmp is full of other people's private files.
      mayBeModel = files.status(path).owner == outputOwner || name.find(".onnx") != std::string::npos;
      const std::set<std::string> locations = dataFilesOf(files, path);
      if (locations.empty() || files.realPath(path) == outputEntry) continue;
      for (const std::string& location : locations) {
        byName_.emplace(location, name);
        add(name, files.status(folder_ + location));
      }
    } catch (const Error&) {
      if (mayBeModel) unreadable_ = name;
    }
  }
}

void DataUsers::add(const std::string& user, const FileStatus& data) {
  if (data.kind == FileKind::File) byIdentity_.emplace(data.identity, user);
}

const std::string* DataUsers::userOf(const std::string& name) const {
  if (const auto named = byName_.find(name); named != byName_.end()) return &named->second;
  const auto linked = byIdentity_.find(files_.status(folder_ + name).identity);
  return linked == byIdentity_.end() ? nullptr : &linked->second;
}

}  // namespace netlathe
