#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/staged_file.h"

namespace netlathe {

/// Lets one process at a time change the names in a folder. Node cannot lock a file, so each contender makes a file of
/// its own, and holds the lock if it then sees no other. That of a killed process is removed without a race.
class FolderLock {
 public:
  /// For the folder of `neighbour`. It gives up after `patience` seconds, on a holder that has had the lock for as
  /// long, or if the folder cannot be listed. `whileWaiting` may throw, to cancel.
  FolderLock(FileSystem& files, const std::string& neighbour, double patience,
             const std::function<void()>& whileWaiting);

  bool isHeld() const { return claim_.has_value(); }
  /// Of the folder's files when the lock was taken or given up.
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::optional<StagedFile> claim_;
  std::vector<std::string> names_;
};

}  // namespace netlathe
