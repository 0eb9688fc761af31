#pragma once

#include <cstdint>
#include <string>

#include "files/model_file.h"
#include "io/staged_file.h"

namespace netlathe {

/// A path to be replaced in one step, and the care that its inputs ask for. A call that fails throws FileError, or
/// Error if an input is the cause.
class Destination {
 public:
  /// `total` counts the bytes of all files, for the progress.
  Destination(FileSystem& files, std::string path, const SaveOptions& options, uint64_t total);

  const FileStatus& oldStatus() const { return old_; }
  bool replacesInput() const { return replacesInput_; }

  /// Writes a file that will take the place of `replaced`.
  void stage(const OutputPlan& plan, const StagedFile& staged, const FileStatus& replaced);
  /// Writes straight to a device or a pipe.
  void stream(const OutputPlan& plan);
  /// Throws unless the staged files hold one version of the inputs, and may replace what is at the path now.
  void checkInputs() const;
  /// Returns the identity of the file that is then at the path.
  std::string commit(StagedFile& staged);
  /// Call it between two changes of names that a power failure must not reorder.
  void settle() const;
  void reportProgress(uint64_t pending = 0) const;

 private:
  void pour(const OutputPlan& plan, Sink& sink);

  FileSystem& files_;
  std::string path_;
  const SaveOptions& options_;
  uint64_t total_;
  uint64_t written_ = 0;
  FileStatus old_;
  bool replacesInput_ = false;
  /// Syncing takes as long as the disk does, so it is kept for when the only copy is at stake.
  bool syncs_ = false;
};

}  // namespace netlathe
