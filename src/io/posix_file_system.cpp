// The native file system on Linux and macOS. What only Linux has is optional, also at run time.
#if !defined(__wasm__) && !defined(_WIN32)

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <utility>

#include "io/file_system.h"
#include "io/path.h"
#include "io/system_cause.h"

namespace netlathe {
namespace {

// Some systems refuse a read or write of 2 GiB.
constexpr size_t kLargestCall = size_t{1} << 30;

std::string lastSystemCause() { return systemCause({errno, std::generic_category()}); }

[[noreturn]] void failSystemCall() { throw FileError(lastSystemCause()); }

/// A model may have a data file for each of its thousands of weights.
void allowMoreOpenFiles() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::min(limit.rlim_max, limit.rlim_cur * 2);
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

int openDescriptor(const std::string& path, int flags) {
  const auto open = [&] { return ::open(path.c_str(), flags | O_CLOEXEC, 0666); };
  const int number = open();
  if (number >= 0 || errno != EMFILE) return number;
  allowMoreOpenFiles();
  return open();
}

/// The way to a file that has no name yet.
constexpr const char* kOwnDescriptors = "/proc/self/fd/";

/// A file in the folder of `path` that vanishes with the process, even a killed one. Negative where there are none.
int openNameless([[maybe_unused]] const std::string& path) {
#ifdef O_TMPFILE
  if (::access(kOwnDescriptors, X_OK) == 0) return openDescriptor(cat(folderPrefix(path), '.'), O_WRONLY | O_TMPFILE);
#endif
  return -1;
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {
    if (number_ < 0) failSystemCall();
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int number() const { return number_; }
  void close() {
    if (::close(std::exchange(number_, -1)) != 0 && errno != EINTR) failSystemCall();
  }

 private:
  int number_;
};

class NativeSource final : public Source {
 public:
  explicit NativeSource(const std::string& path) : Source(path), file_(openDescriptor(path, O_RDONLY)) {
    struct stat status{};
    if (::fstat(file_.number(), &status) != 0) failSystemCall();
    size_ = static_cast<uint64_t>(status.st_size);
  }

  uint64_t size() const override { return size_; }
  int descriptor() const { return file_.number(); }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    while (!out.empty()) {
      const ssize_t count =
          ::pread(descriptor(), out.data(), std::min(out.size(), kLargestCall), static_cast<off_t>(offset));
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0)
        fail("cannot read '", printable(name()), "': ", count < 0 ? lastSystemCause() : "it ends too early");
      offset += static_cast<uint64_t>(count);
      out = out.subspan(static_cast<size_t>(count));
    }
  }

 private:
  Descriptor file_;
  uint64_t size_ = 0;
};

class NativeSink final : public Sink {
 public:
  /// A nameless file gets `finalName` when it is closed.
  explicit NativeSink(int descriptor, std::string finalName = {})
      : file_(descriptor), finalName_(std::move(finalName)) {}

  void write(std::span<const uint8_t> bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = ::write(file_.number(), bytes.data(), std::min(bytes.size(), kLargestCall));
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) failSystemCall();
      bytes = bytes.subspan(static_cast<size_t>(count));
    }
  }

#ifdef __linux__
  /// Writing into blocks that are allotted already takes a fifth less time on ext4.
  void reserve(uint64_t size) override {
    ::fallocate(file_.number(), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(size));
  }

  uint64_t copy(const SourceRange& range) override {
    const auto* source = dynamic_cast<const NativeSource*>(range.source.get());
    if (!source || !kernelCopies_) return 0;
    auto offset = static_cast<off_t>(range.offset);
    const auto size = static_cast<size_t>(std::min<uint64_t>(range.size, kLargestCall));
    const ssize_t count = ::copy_file_range(source->descriptor(), &offset, file_.number(), nullptr, size, 0);
    // If the cause is real, such as a full disk, the plain read or write that follows reports it.
    kernelCopies_ = count > 0;
    return kernelCopies_ ? static_cast<uint64_t>(count) : 0;
  }
#endif

  void close() override {
    const std::string way = cat(kOwnDescriptors, file_.number());
    if (!finalName_.empty() && ::linkat(AT_FDCWD, way.c_str(), AT_FDCWD, finalName_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      failSystemCall();
    }
    file_.close();
  }

 private:
  Descriptor file_;
  std::string finalName_;
  [[maybe_unused]] bool kernelCopies_ = true;
};

class NativeFileSystem final : public FileSystem {
 public:
  FileKind kind(const std::string& path) override {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return FileKind::Missing;
    if (S_ISDIR(status.st_mode)) return FileKind::Folder;
    return S_ISREG(status.st_mode) ? FileKind::File : FileKind::Stream;
  }

  std::string realPath(const std::string& path) override {
    const std::unique_ptr<char, decltype(&std::free)> real(::realpath(path.c_str(), nullptr), &std::free);
    if (!real) failSystemCall();
    return real.get();
  }

  SourceRef open(const std::string& path) override { return std::make_shared<NativeSource>(path); }

  std::unique_ptr<Sink> create(const std::string& path) override {
    if (kind(path) == FileKind::Stream) return std::make_unique<NativeSink>(openDescriptor(path, O_WRONLY));
    if (const int nameless = openNameless(path); nameless >= 0) return std::make_unique<NativeSink>(nameless, path);
    return std::make_unique<NativeSink>(openDescriptor(path, O_WRONLY | O_CREAT | O_EXCL));
  }

  void rename(const std::string& from, const std::string& to) override {
    // A private file stays private when it is replaced.
    struct stat replaced{};
    if (::stat(to.c_str(), &replaced) == 0) ::chmod(from.c_str(), replaced.st_mode & 0777);
    if (std::rename(from.c_str(), to.c_str()) != 0) failSystemCall();
  }

  bool link(const std::string& existing, const std::string& added) override {
    return ::link(existing.c_str(), added.c_str()) == 0;
  }

  void remove(const std::string& path) override { ::unlink(path.c_str()); }
};

}  // namespace

FileSystem& nativeFileSystem() {
  static NativeFileSystem files;
  return files;
}

}  // namespace netlathe

#endif
