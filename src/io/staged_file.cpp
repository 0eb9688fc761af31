#include "io/staged_file.h"

#include <atomic>
#include <chrono>
#include <cstdint>

#include "io/path.h"

namespace netlathe {

StagedFile::StagedFile(FileSystem& files, std::string_view neighbour) : files_(files) {
  // The time and an address tell processes apart, and the count tells apart the names of one.
  static std::atomic<uint32_t> count = 0;
  const auto time = static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  const uint64_t process = time ^ (uint64_t{reinterpret_cast<uintptr_t>(this)} << 16);
  while (path_.empty() || files.kind(path_) != FileKind::Missing) {
    path_ = cat(folderPrefix(neighbour), ".netlathe-", process, '-', count++, ".tmp");
  }
}

StagedFile::~StagedFile() {
  if (!kept_) files_.remove(path_);
}

void StagedFile::moveTo(const std::string& destination) {
  files_.rename(path_, destination);
  kept_ = true;
}

}  // namespace netlathe
