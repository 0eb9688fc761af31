// The native file system on Linux and macOS. What only Linux has is optional, also at run time.
#if !defined(__wasm__) && !defined(_WIN32)

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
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

/// As opposed to a failure of the disk.
bool wasNotAllowed() {
  return errno == EPERM || errno == EACCES || errno == EINVAL || errno == ENOTSUP || errno == ENOSYS;
}

bool succeedsIfAllowed(int result) {
  if (result != 0 && !wasNotAllowed()) failSystemCall();
  return result == 0;
}

int openDescriptor(const std::string& path, int flags, uint32_t mode = 0) {
  return ::open(path.c_str(), flags | O_CLOEXEC, mode);
}

std::string resolveLinks(const std::string& path) {
  const std::unique_ptr<char, decltype(&std::free)> real(::realpath(path.c_str(), nullptr), &std::free);
  if (!real) failSystemCall();
  return real.get();
}

FileStatus toStatus(const struct stat& status) {
  const auto seconds = [](timespec time) {
    return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
  };
  const FileKind notFolder = S_ISREG(status.st_mode) ? FileKind::File : FileKind::Stream;
  return {.kind = S_ISDIR(status.st_mode) ? FileKind::Folder : notFolder,
          .identity = cat(status.st_dev, ':', status.st_ino),
          .size = static_cast<uint64_t>(status.st_size),
#ifdef __APPLE__
          .modified = seconds(status.st_mtimespec),
          .changed = seconds(status.st_ctimespec),
#else
          .modified = seconds(status.st_mtim),
          .changed = seconds(status.st_ctim),
#endif
          .links = static_cast<uint32_t>(status.st_nlink),
          .mode = status.st_mode & 0777U,
          .owner = status.st_uid,
          .group = status.st_gid};
}

/// The way to a file that has no name yet.
constexpr const char* kOwnDescriptors = "/proc/self/fd/";

/// A file in the folder of `path` that vanishes with the process, even a killed one. Negative where there are none.
int openNameless([[maybe_unused]] const std::string& path, [[maybe_unused]] uint32_t mode) {
#ifdef O_TMPFILE
  if (::access(kOwnDescriptors, X_OK) == 0) return openDescriptor(folderOf(path), O_WRONLY | O_TMPFILE, mode);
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
  FileStatus status() const {
    struct stat status{};
    if (::fstat(number_, &status) != 0) failSystemCall();
    return toStatus(status);
  }
  void sync() const {
#ifdef F_FULLFSYNC
    // On macOS, fsync leaves the bytes in the drive's cache.
    if (::fcntl(number_, F_FULLFSYNC) == 0) return;
#endif
    succeedsIfAllowed(::fsync(number_));
  }
  void close() {
    if (::close(std::exchange(number_, -1)) != 0 && errno != EINTR) failSystemCall();
  }

 private:
  int number_;
};

class NativeSource final : public Source, public OpenedFile {
 public:
  NativeSource(const std::string& path, FileSystem::Hold hold)
      : Source(path), held_(std::make_shared<Descriptor>(openDescriptor(path, O_RDONLY))) {
    whenOpened = held_->status();
    if (hold == FileSystem::Hold::Open) return;
    realPath_ = resolveLinks(path);
    held_ = nullptr;
  }

  uint64_t size() const override { return whenOpened.size; }
  FileStatus statusNow() const override { return descriptor()->status(); }

  std::shared_ptr<const Descriptor> descriptor() const {
    if (held_) return held_;
    auto file = std::make_shared<Descriptor>(openDescriptor(realPath_, O_RDONLY));
    if (file->status().identity != whenOpened.identity) throw FileError("it was replaced meanwhile");
    return file;
  }

  void read(uint64_t offset, std::span<uint8_t> out) const override try {
    const std::shared_ptr<const Descriptor> file = descriptor();
    while (!out.empty()) {
      const ssize_t count =
          ::pread(file->number(), out.data(), std::min(out.size(), kLargestCall), static_cast<off_t>(offset));
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) throw FileError(count < 0 ? lastSystemCause() : "it ends too early");
      offset += static_cast<uint64_t>(count);
      out = out.subspan(static_cast<size_t>(count));
    }
  } catch (const FileError& error) {
    throw ReadError(name(), error);
  }

 private:
  std::shared_ptr<const Descriptor> held_;
  std::string realPath_;
};

class NativeSink final : public FileSink {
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
    // If the cause of a failure is real, such as a full disk, the plain read or write that follows reports it.
    ssize_t count = 0;
    try {
      count = ::copy_file_range(source->descriptor()->number(), &offset, file_.number(), nullptr, size, 0);
    } catch (const FileError&) {
      return 0;
    }
    kernelCopies_ = count > 0;
    return kernelCopies_ ? static_cast<uint64_t>(count) : 0;
  }
#endif

  bool setOwner(uint32_t owner, uint32_t group) override {
    return succeedsIfAllowed(::fchown(file_.number(), owner, group));
  }
  bool setMode(uint32_t mode) override {
    return succeedsIfAllowed(::fchmod(file_.number(), static_cast<mode_t>(mode)));
  }
  void sync() override { file_.sync(); }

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
  FileStatus status(const std::string& path) override {
    struct stat status{};
    if (::stat(path.c_str(), &status) == 0) return toStatus(status);
    if (errno != ENOENT && errno != ENOTDIR && errno != ELOOP) failSystemCall();
    return {};
  }

  std::string realPath(const std::string& path) override { return resolveLinks(path); }

  std::vector<std::string> list(const std::string& folder) override {
    const std::unique_ptr<DIR, int (*)(DIR*)> entries(::opendir(folder.c_str()), &::closedir);
    if (!entries) failSystemCall();
    for (std::vector<std::string> names;;) {
      errno = 0;
      const dirent* entry = ::readdir(entries.get());
      if (!entry && errno != 0) failSystemCall();
      if (!entry) return names;
      names.emplace_back(entry->d_name);
    }
  }

  SourceRef open(const std::string& path, Hold hold) override { return std::make_shared<NativeSource>(path, hold); }

  std::unique_ptr<FileSink> create(const std::string& path, uint32_t mode) override {
    if (kind(path) == FileKind::Stream) return std::make_unique<NativeSink>(openDescriptor(path, O_WRONLY));
    const int nameless = openNameless(path, mode);
    if (nameless >= 0) return std::make_unique<NativeSink>(nameless, path);
    return std::make_unique<NativeSink>(openDescriptor(path, O_WRONLY | O_CREAT | O_EXCL, mode));
  }

  void rename(const std::string& from, const std::string& to) override {
    if (std::rename(from.c_str(), to.c_str()) != 0) failSystemCall();
  }

  void remove(const std::string& path) override { ::unlink(path.c_str()); }

  void syncFolder(const std::string& folder) override {
    const int number = openDescriptor(folder, O_RDONLY);
    if (number >= 0 || !wasNotAllowed()) Descriptor(number).sync();
  }

  ProcessName thisProcess() override {
    std::array<char, 256> host{};
    std::array<char, 64> space{};
    ::gethostname(host.data(), host.size() - 1);
    const bool hasSpace = ::readlink("/proc/self/ns/pid", space.data(), space.size() - 1) > 0;
    return {cat(host.data(), hasSpace ? space.data() : ""), static_cast<uint32_t>(::getpid())};
  }

  bool isRunning(uint32_t process) override { return ::kill(static_cast<pid_t>(process), 0) == 0 || errno != ESRCH; }
};

}  // namespace

FileSystem& nativeFileSystem() {
  static NativeFileSystem files;
  return files;
}

}  // namespace netlathe

#endif
