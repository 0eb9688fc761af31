#include "io/file_system.h"

#include <optional>
#include <string_view>

#include "io/path.h"

namespace netlathe {
namespace {

bool liesInFolder(std::string_view path, std::string_view folder) {
  if (!path.starts_with(folder)) return false;
  return fileName(folder).empty() || fileName(path.substr(folder.size(), 1)).empty();
}

}  // namespace

SourceRef openFile(FileSystem& files, const std::string& path) {
  try {
    const FileKind kind = files.kind(path);
    if (kind == FileKind::Folder) throw FileError("it is a folder");
    if (kind == FileKind::Stream) throw FileError("it is a device or a pipe, not a file");
    return files.open(path);
  } catch (const FileError& error) {
    fail("cannot read '", printable(path), "': ", error.what());
  }
}

SourceOpener folderOpener(FileSystem& files, const std::string& modelPath) {
  return [&files, modelPath](const std::string& relativePath) {
    const std::optional<std::string> confined = confinedPath(relativePath);
    if (!confined) fail("the data file ", quote(relativePath), " lies outside the model's folder");
    const std::string_view folder = folderPrefix(modelPath);
    const std::string path = cat(folder, *confined);
    if (files.kind(path) == FileKind::Missing) fail("the data file '", printable(path), "' is missing");
    // A download cache links both the model and its data to files in one other folder.
    const std::string real = files.realPath(path);
    if (!liesInFolder(real, files.realPath(cat(folder, '.'))) &&
        !liesInFolder(real, folderPrefix(files.realPath(modelPath)))) {
      fail("the data file ", quote(relativePath), " is a link that leads outside the model's folder");
    }
    return openFile(files, path);
  };
}

}  // namespace netlathe
