#include "io/file_access.h"

#include <algorithm>

#include "io/staged_file.h"

namespace netlathe {
namespace {

constexpr uint32_t kOwnerBits = 0700;
constexpr uint32_t kGroupBits = 0070;
constexpr uint32_t kOtherBits = 0007;
constexpr uint32_t kGroupReads = 0040;
constexpr uint32_t kOthersRead = 0004;

/// The bits that may be set on a file of that group which holds bytes of `origin`.
uint32_t bitsAllowedBy(const FileStatus& origin, uint32_t group) {
  const bool othersRead = (origin.mode & kOthersRead) != 0;
  const bool groupReads = (origin.mode & kGroupReads) != 0;
  if (group != origin.group) return kOwnerBits | (othersRead && groupReads ? kGroupBits | kOtherBits : 0);
  return kOwnerBits | (groupReads ? kGroupBits : 0) | (othersRead ? kOtherBits : 0);
}

/// The owner, group and mode that the user's mask and the folder give to a new file.
FileStatus statusOfNewFile(FileSystem& files, const std::string& neighbour) {
  const StagedFile probe(files, neighbour);
  files.create(probe.path(), kOpenMode)->close();
  return files.status(probe.path());
}

}  // namespace

std::unique_ptr<FileSink> createSuccessor(FileSystem& files, const std::string& path, const FileStatus& replaced,
                                          std::span<const SourceRef> inputs) {
  std::vector<FileStatus> origins;
  // As with cp, but the owner may always write.
  uint32_t modeOfCopy = kOpenMode;
  for (const SourceRef& input : inputs) {
    if (const OpenedFile* file = OpenedFile::of(*input)) {
      modeOfCopy &= origins.emplace_back(file->whenOpened).mode | kOwnerBits;
    }
  }
  const bool isNew = replaced.kind == FileKind::Missing;
  if (isNew && (modeOfCopy & kGroupReads) != 0 && (modeOfCopy & kOthersRead) != 0)
    return files.create(path, modeOfCopy);

  const FileStatus usual = statusOfNewFile(files, path);
  std::unique_ptr<FileSink> sink = files.create(path, kPrivateMode);
  uint32_t mode = isNew ? usual.mode & modeOfCopy : replaced.mode;
  uint32_t group = usual.group;
  if (!isNew && (replaced.owner != usual.owner || replaced.group != usual.group)) {
    if (sink->setOwner(replaced.owner, replaced.group) || sink->setOwner(usual.owner, replaced.group)) {
      group = replaced.group;
    } else {
      origins.push_back(replaced);
    }
  }
  for (const FileStatus& origin : origins) mode &= bitsAllowedBy(origin, group);
  sink->setMode(mode);
  return sink;
}

}  // namespace netlathe
