#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "io/file_system.h"

namespace netlathe {

/// The data files that the file at `path` names, from its folder. None unless it is an ONNX model. Throws Error if it
/// cannot be read.
std::set<std::string> dataFilesOf(FileSystem& files, const std::string& path);

/// Which files the models beside `output` need. A link to `output` does not count, as it will show the new model.
class DataUsers {
 public:
  /// Reads the structure of each model among `names`, whatever it is called.
  DataUsers(FileSystem& files, const std::string& output, const std::vector<std::string>& names);

  void add(const std::string& user, const FileStatus& data);

  /// A model that needs the file of that name in the folder, even a missing one, or null.
  const std::string* userOf(const std::string& name) const;
  /// A file that may be a model but could not be read, so that any file may be needed. Empty if there is none.
  const std::string& unreadable() const { return unreadable_; }

 private:
  FileSystem& files_;
  std::string folder_;
  std::map<std::string, std::string> byName_;
  /// Links, and disks that ignore case, give a file many names.
  std::map<std::string, std::string> byIdentity_;
  std::string unreadable_;
};

}  // namespace netlathe
