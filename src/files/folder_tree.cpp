#include "files/folder_tree.h"

#include <algorithm>
#include <set>

#include "base/sort.h"
#include "io/path.h"

namespace netlathe {

FolderTree listFolderTree(FileSystem& files, const std::string& folder, const std::string& skipped) {
  FolderTree tree{.folders = {""}};
  const std::string root = files.realPath(folder);
  std::set<std::string> homesOfModels;
  std::vector<std::pair<std::string, std::string>> linkedOut;
  const auto add = [&](const std::string& path) {
    const FileKind kind = files.status(folder + path).kind;
    if (kind != FileKind::File && kind != FileKind::Folder) throw FileError("it is neither a file nor a folder");
    const std::string real = files.realPath(folder + path);
    if (kind == FileKind::Folder) {
      if (real != entryPath(files, folder + path)) throw FileError("it is a link to a folder");
      if (real != skipped) tree.folders.push_back(path + '/');
    } else if (hasEnding(path, ".onnx") || hasEnding(path, ".tflite")) {
      tree.models.push_back(path);
      homesOfModels.insert(folderOf(real));
    } else if (liesInFolder(real, root)) {
      tree.others.push_back(path);
    } else {
      linkedOut.emplace_back(path, folderOf(real));
    }
  };
  const auto noteFailure = [&tree](const std::string& path, const auto& work) {
    try {
      work();
    } catch (const FileError& error) {
      tree.unreadable.emplace_back(path, error.what());
    }
  };
  for (size_t next = 0; next < tree.folders.size(); ++next) {
    const std::string below = tree.folders[next];
    noteFailure(below, [&] {
      for (const std::string& name : files.list(folder + below)) {
        if (name != "." && name != ".." && name != ".git") noteFailure(below + name, [&] { add(below + name); });
      }
    });
  }
  for (const auto& [path, home] : linkedOut) {
    if (homesOfModels.contains(home)) {
      tree.others.push_back(path);
    } else {
      tree.unreadable.emplace_back(path, "it is a link out of the folder");
    }
  }
  for (auto* paths : {&tree.folders, &tree.models, &tree.others}) sortStably(*paths);
  sortStably(tree.unreadable);
  return tree;
}

}  // namespace netlathe
