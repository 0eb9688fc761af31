#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/environment.h"
#include "options/options.h"
#include "report/report.h"

namespace netlathe {

/// What a front end supplies for a folder, beyond an Environment with `files`.
struct FolderHost {
  /// With any missing parents. Throws FileError.
  std::function<void(const std::string& path)> makeFolder;
  /// Called now and then, on the caller's thread. It may throw, to cancel.
  std::function<void(double fraction)> onProgress;
};

struct FolderReport {
  struct Entry {
    /// From the folder, with "/" between its parts.
    std::string path;
    Report report;
    /// Empty unless it failed. A model is then copied as it is.
    std::string failure;
  };

  /// In the order of their paths.
  std::vector<Entry> models;
  size_t copied = 0;
  /// The other files that could not be copied.
  std::vector<Entry> leftOut;
};

/// Optimizes each .onnx and .tflite file below `from` into the same place below `to`, and copies all other files.
/// Data files keep their names. A file that fails does not stop the others.
FolderReport optimizeFolder(const std::string& from, const std::string& to, const Options& options,
                            const Environment& environment, const FolderHost& host);

std::string toJson(const FolderReport& report);

}  // namespace netlathe
