#include "io/file_system.h"

#include "io/path.h"

namespace netlathe {
namespace {

/// A writer may put the old time back, as `rsync --inplace` does, but cannot hide that something changed.
bool wasWritten(const FileStatus& before, const FileStatus& now) {
  const bool hasOtherCause =
      now.links != before.links || now.mode != before.mode || now.owner != before.owner || now.group != before.group;
  return now.size != before.size || now.modified != before.modified ||
         (now.changed != before.changed && !hasOtherCause);
}

[[noreturn]] void failChanged(const Source& source) {
  fail('\'', printable(source.name()), "' was changed while netlathe was reading it");
}

}  // namespace

FileKind FileSystem::kind(const std::string& path) {
  try {
    return status(path).kind;
  } catch (const FileError&) {
    return FileKind::Missing;
  }
}

SourceRef openFile(FileSystem& files, const std::string& path, FileSystem::Hold hold) {
  try {
    const FileKind kind = files.kind(path);
    if (kind == FileKind::Folder) throw FileError("it is a folder");
    if (kind == FileKind::Stream) throw FileError("it is a device or a pipe, not a file");
    return files.open(path, hold);
  } catch (const FileError& error) {
    throw ReadError(path, error);
  }
}

std::string entryPath(FileSystem& files, const std::string& path) {
  const std::string folder = files.realPath(folderOf(path));
  // With the separator that the system's real paths use.
  const std::string_view separator = folder.starts_with('/') ? "/" : "\\";
  return cat(folder, fileName(folder).empty() ? "" : separator, fileName(path));
}

void requireUnchanged(std::span<const SourceRef> sources) {
  for (const SourceRef& source : sources) {
    try {
      const OpenedFile* file = OpenedFile::of(*source);
      if (file && wasWritten(file->whenOpened, file->statusNow())) failChanged(*source);
    } catch (const FileError& error) {
      throw ReadError(source->name(), error);
    }
  }
}

void requireInPlace(FileSystem& files, const Source& source) {
  try {
    const OpenedFile* file = OpenedFile::of(source);
    if (!file) return;
    const FileStatus now = files.status(source.name());
    if (now.kind == FileKind::Missing) return;
    if (now.identity != file->whenOpened.identity && now.identity != file->successor) failChanged(source);
  } catch (const FileError& error) {
    throw ReadError(source.name(), error);
  }
}

}  // namespace netlathe
