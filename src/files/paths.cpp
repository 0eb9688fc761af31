#include "files/paths.h"

#include "io/path.h"

namespace netlathe {
namespace {

std::string folderOfPath(const std::string& path) { return cat(folderPrefix(path), '.'); }

std::string resolvedPath(FileSystem& files, const std::string& path) {
  if (files.kind(path) == FileKind::File) return files.realPath(path);
  return cat(files.realPath(folderOfPath(path)), '/', fileName(path));
}

}  // namespace

void requireFolderOf(FileSystem& files, const std::string& path) {
  if (files.kind(folderOfPath(path)) != FileKind::Folder) {
    fail("cannot write '", printable(path), "': its folder does not exist");
  }
}

bool isSameFolder(FileSystem& files, const std::string& a, const std::string& b) {
  return files.realPath(folderOfPath(a)) == files.realPath(folderOfPath(b));
}

bool isSameFile(FileSystem& files, const std::string& a, const std::string& b) {
  return resolvedPath(files, a) == resolvedPath(files, b);
}

}  // namespace netlathe
