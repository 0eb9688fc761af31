#include "files/paths.h"

#include "io/path.h"
#include "options/option_table.h"

namespace netlathe {
namespace {

std::string resolvedPath(FileSystem& files, const std::string& path) {
  return files.kind(path) == FileKind::File ? files.realPath(path) : entryPath(files, path);
}

}  // namespace

void requireFolderOf(FileSystem& files, const std::string& path) {
  if (files.kind(folderOf(path)) != FileKind::Folder) {
    fail("cannot write '", printable(path), "': its folder does not exist");
  }
}

bool isSameFolder(FileSystem& files, const std::string& a, const std::string& b) {
  return files.realPath(folderOf(a)) == files.realPath(folderOf(b));
}

bool isSameFile(FileSystem& files, const std::string& a, const std::string& b) {
  return resolvedPath(files, a) == resolvedPath(files, b);
}

Strings pathsNamedBy(const Options& options, const std::vector<SourceRef>& sources) {
  Strings paths;
  for (const SourceRef& source : sources) paths.push_back(source->name());
  if (!options.target.empty()) paths.push_back(options.target);
  for (const OptionSpec* spec : optionsOf()) {
    if (spec->kind != OptionKind::Files) continue;
    const Strings& named = options.*std::get<option::Files Options::*>(spec->member);
    paths.insert(paths.end(), named.begin(), named.end());
  }
  return paths;
}

void refuseOverwriting(FileSystem& files, std::string_view writer, const std::string& path, const Strings& read) {
  if (files.kind(path) != FileKind::File) return;
  for (const std::string& other : read) {
    if (files.kind(other) == FileKind::File && isSameFile(files, path, other)) {
      failUsage(writer, " would overwrite '", printable(other), "', which this run reads");
    }
  }
}

}  // namespace netlathe
