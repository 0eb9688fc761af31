#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "io/sink.h"
#include "io/source.h"

namespace netlathe {

enum class FileKind : uint8_t {
  Missing,
  File,
  Folder,
  /// A device or a pipe: it can be written to, but not replaced.
  Stream,
};

/// The mode of a new file, before the user's mask narrows it.
inline constexpr uint32_t kOpenMode = 0666;
inline constexpr uint32_t kPrivateMode = 0600;

/// A system without owners and modes leaves those as they are here.
struct FileStatus {
  FileKind kind = FileKind::Missing;
  /// The same under each of a file's names, and for no other file.
  std::string identity;
  uint64_t size = 0;
  /// When the bytes last changed, and when anything about the file did, in seconds.
  double modified = 0;
  double changed = 0;
  uint32_t links = 1;
  uint32_t mode = kOpenMode;
  uint32_t owner = 0;
  uint32_t group = 0;
};

/// What a source that lies in a file system knows beyond its bytes.
class OpenedFile {
 public:
  virtual ~OpenedFile() = default;
  /// Null for memory or a Blob.
  static const OpenedFile* of(const Source& source) { return dynamic_cast<const OpenedFile*>(&source); }
  /// Throws FileError.
  virtual FileStatus statusNow() const = 0;

  FileStatus whenOpened;
  /// A data file that is a link out of its model's folder, as in a download cache.
  mutable bool isLinkedIn = false;
  /// The identity of the last file that this process has put in its place.
  mutable std::string successor;
};

class FileSink : public Sink {
 public:
  /// Each returns false if this user or this disk does not allow it. Neither follows the user's mask.
  virtual bool setOwner(uint32_t /*owner*/, uint32_t /*group*/) { return false; }
  virtual bool setMode(uint32_t /*mode*/) { return false; }
  /// Returns once the bytes are on the disk.
  virtual void sync() = 0;
};

struct ProcessName {
  /// The same for processes that can see one another: the host, and on Linux its namespace.
  std::string machine;
  uint32_t id = 0;
};

/// The few calls that reading and saving need, so that the same code runs natively and under Node.
/// A call that fails throws FileError.
class FileSystem {
 public:
  enum class Hold : uint8_t {
    /// The source keeps its bytes when the file is replaced or removed.
    Open,
    /// It takes no descriptor between reads. A read fails once the file is replaced.
    ByName,
  };

  FileSystem() = default;
  FileSystem(const FileSystem&) = delete;
  FileSystem& operator=(const FileSystem&) = delete;
  virtual ~FileSystem() = default;

  /// Of what the path leads to, after links. A missing file is no failure.
  virtual FileStatus status(const std::string& path) = 0;
  /// The same, but it never throws.
  FileKind kind(const std::string& path);
  /// Absolute, and without links. The file exists.
  virtual std::string realPath(const std::string& path) = 0;
  /// The names in a folder, in any order.
  virtual std::vector<std::string> list(const std::string& folder) = 0;
  /// The source is named `path`, and is an OpenedFile.
  virtual SourceRef open(const std::string& path, Hold hold = Hold::Open) = 0;
  /// A new file, or a stream that exists. It fails if there is a file already.
  virtual std::unique_ptr<FileSink> create(const std::string& path, uint32_t mode = kOpenMode) = 0;
  /// Replaces `to` in one step.
  virtual void rename(const std::string& from, const std::string& to) = 0;
  /// It never throws.
  virtual void remove(const std::string& path) = 0;
  /// Returns once the folder's names are on the disk, where the system can do that.
  virtual void syncFolder(const std::string& folder) = 0;

  virtual ProcessName thisProcess() = 0;
  /// Of a process on this machine. In doubt, it runs.
  virtual bool isRunning(uint32_t process) = 0;
};

/// The message is the cause alone, such as "no space left on device". The caller knows which file to name.
class FileError : public Error {
 public:
  using Error::Error;
};

/// A file could not be read, whatever it holds.
class ReadError : public Error {
 public:
  ReadError(const std::string& path, const FileError& cause)
      : Error(cat("cannot read '", printable(path), "': ", cause.what())) {}
};

/// The operating system's files. Not part of the WebAssembly build.
FileSystem& nativeFileSystem();

/// `files.open`, with a message that names the path and the cause.
SourceRef openFile(FileSystem& files, const std::string& path, FileSystem::Hold hold = FileSystem::Hold::Open);

/// Opens the files that the model at `modelPath` refers to. It refuses one outside the model's folder, also by a link.
SourceOpener folderOpener(FileSystem& files, const std::string& modelPath);

/// The name that writing `path` replaces: absolute, with every link resolved but its last part. Its folder exists.
std::string entryPath(FileSystem& files, const std::string& path);

/// Throws Error if a file among these has been written to since it was opened, so that reads may mix two versions.
void requireUnchanged(std::span<const SourceRef> sources);

/// Throws the same Error if another program has put a new file under the name of `source`.
void requireInPlace(FileSystem& files, const Source& source);

}  // namespace netlathe
