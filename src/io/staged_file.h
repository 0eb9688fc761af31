#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/file_system.h"

namespace netlathe {

/// A temporary name in the folder of `neighbour`, which tells what process made it. The file is removed again unless
/// it is moved.
class StagedFile {
 public:
  StagedFile(FileSystem& files, std::string_view neighbour, std::string_view ending = ".tmp");
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  const std::string& path() const { return path_; }
  void moveTo(const std::string& destination);

 private:
  FileSystem& files_;
  std::string path_;
  bool isMoved_ = false;
};

/// A number that no other call gives, in this process or another.
uint64_t uniqueNumber();

bool isStagedName(std::string_view name);

/// Whether the name is that of a staged file that a process of this machine made.
bool isStagedHere(FileSystem& files, std::string_view name);

/// The names in the folder of `neighbour`, after removing the staged files of this machine's killed processes.
std::vector<std::string> sweepFolder(FileSystem& files, std::string_view neighbour);

}  // namespace netlathe
