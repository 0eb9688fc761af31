#include "io/folder_lock.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "io/path.h"

namespace netlathe {
namespace {

constexpr std::string_view kLockEnding = ".lock";
/// Whether a process of another machine still runs can only be told by the age of its file, in seconds.
constexpr double kAgeOfAbandonedLock = 3600;

/// For how many seconds the oldest other claim has stood, by the clock of the disk. Nothing if there is none.
std::optional<double> oldestRival(FileSystem& files, const std::string& claim, const std::vector<std::string>& names) {
  std::optional<double> oldest;
  for (const std::string& name : names) {
    if (!isStagedName(name) || !name.ends_with(kLockEnding) || name == fileName(claim)) continue;
    const std::string path = cat(folderPrefix(claim), name);
    const FileStatus rival = files.status(path);
    // One that has just left may have changed the folder after it was listed.
    const double age = rival.kind == FileKind::Missing ? 0 : files.status(claim).modified - rival.modified;
    if (age > kAgeOfAbandonedLock && !isStagedHere(files, name)) {
      files.remove(path);
    } else {
      oldest = std::max(oldest.value_or(0), age);
    }
  }
  return oldest;
}

}  // namespace

FolderLock::FolderLock(FileSystem& files, const std::string& neighbour, double patience,
                       const std::function<void()>& whileWaiting) {
  for (double waited = 0;;) {
    claim_.emplace(files, neighbour, kLockEnding);
    files.create(claim_->path(), kOpenMode)->close();
    std::optional<double> rival;
    try {
      names_ = sweepFolder(files, neighbour);
      rival = oldestRival(files, claim_->path(), names_);
      // A name that changed while the first listing ran may be missing from it.
      if (!rival) names_ = sweepFolder(files, neighbour);
    } catch (const FileError&) {
      rival = patience;
    }
    if (!rival) return;
    claim_.reset();
    if (std::max(*rival, waited) >= patience) return;
    whileWaiting();
    // Contenders that met must not meet again.
    const std::chrono::microseconds pause(uniqueNumber() % (2'000 + static_cast<uint64_t>(waited * 20'000)));
    std::this_thread::sleep_for(pause);
    waited += std::chrono::duration<double>(pause).count();
  }
}

}  // namespace netlathe
