#pragma once

#include <cstdint>
#include <memory>
#include <string>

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

/// The few calls that reading and saving need, so that the same code runs natively and under Node.
/// A call that fails throws FileError.
class FileSystem {
 public:
  FileSystem() = default;
  FileSystem(const FileSystem&) = delete;
  FileSystem& operator=(const FileSystem&) = delete;
  virtual ~FileSystem() = default;

  /// Of what the path leads to, after links. It never throws.
  virtual FileKind kind(const std::string& path) = 0;
  /// Absolute, and without links. The file exists.
  virtual std::string realPath(const std::string& path) = 0;
  /// The source is named `path`. It keeps its bytes when the file is replaced or removed.
  virtual SourceRef open(const std::string& path) = 0;
  /// A new file, or a stream that exists. It fails if there is a file already.
  virtual std::unique_ptr<Sink> create(const std::string& path) = 0;
  /// Replaces `to` in one step.
  virtual void rename(const std::string& from, const std::string& to) = 0;
  /// Gives a file a second name; false where that is not possible.
  virtual bool link(const std::string& /*existing*/, const std::string& /*added*/) { return false; }
  /// It never throws.
  virtual void remove(const std::string& path) = 0;
};

/// The message is the cause alone, such as "no space left on device". The caller knows which file to name.
class FileError : public Error {
 public:
  using Error::Error;
};

/// The operating system's files. Not part of the WebAssembly build.
FileSystem& nativeFileSystem();

/// `files.open(path)`, with a message that names the path and the cause.
SourceRef openFile(FileSystem& files, const std::string& path);

/// Opens the files that the model at `modelPath` refers to. It refuses one outside the model's folder, also by a link.
SourceOpener folderOpener(FileSystem& files, const std::string& modelPath);

}  // namespace netlathe
