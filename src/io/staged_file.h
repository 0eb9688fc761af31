#pragma once

#include <string>
#include <string_view>

#include "io/file_system.h"

namespace netlathe {

/// A temporary name in the folder of `neighbour`. The file is removed again unless it is moved or kept.
class StagedFile {
 public:
  StagedFile(FileSystem& files, std::string_view neighbour);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  const std::string& path() const { return path_; }
  void moveTo(const std::string& destination);
  void setKept(bool kept) { kept_ = kept; }

 private:
  FileSystem& files_;
  std::string path_;
  bool kept_ = false;
};

}  // namespace netlathe
