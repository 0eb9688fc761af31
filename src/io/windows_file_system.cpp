// The native file system on Windows.
#ifdef _WIN32

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "io/file_system.h"
#include "io/native_path.h"
#include "io/system_cause.h"

namespace netlathe {
namespace {

constexpr size_t kLargestCall = size_t{1} << 30;

std::string lastSystemCause() { return systemCause({static_cast<int>(::GetLastError()), std::system_category()}); }

[[noreturn]] void failSystemCall() { throw FileError(lastSystemCause()); }

DWORD sizeOfCall(size_t wanted) { return static_cast<DWORD>(std::min(wanted, kLargestCall)); }

/// Empty, and so the name of no file, unless it is valid UTF-8.
std::wstring widePath(const std::string& path) {
  try {
    return nativePath(path).make_preferred().native();
  } catch (const std::system_error&) {
    return {};
  }
}

/// Others may replace or remove the file while it is open. A folder can be opened too.
class Handle {
 public:
  Handle(const std::string& path, DWORD access, DWORD creation = OPEN_EXISTING)
      : handle_(::CreateFileW(widePath(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, creation, FILE_FLAG_BACKUP_SEMANTICS, nullptr)) {
    if (handle_ == INVALID_HANDLE_VALUE) failSystemCall();
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (handle_) ::CloseHandle(handle_);
  }

  HANDLE get() const { return handle_; }
  FileStatus status() const {
    if (::GetFileType(handle_) != FILE_TYPE_DISK) return {.kind = FileKind::Stream};
    BY_HANDLE_FILE_INFORMATION file{};
    if (!::GetFileInformationByHandle(handle_, &file)) failSystemCall();
    const auto whole = [](DWORD high, DWORD low) { return uint64_t{high} << 32 | low; };
    const FILETIME written = file.ftLastWriteTime;
    return {.kind = (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::Folder : FileKind::File,
            .identity = cat(file.dwVolumeSerialNumber, ':', whole(file.nFileIndexHigh, file.nFileIndexLow)),
            .size = whole(file.nFileSizeHigh, file.nFileSizeLow),
            .modified = static_cast<double>(whole(written.dwHighDateTime, written.dwLowDateTime)) / 1e7};
  }
  void close() {
    if (!::CloseHandle(std::exchange(handle_, nullptr))) failSystemCall();
  }

 private:
  HANDLE handle_;
};

/// It is always held open: a process may have millions of handles.
class NativeSource final : public Source, public OpenedFile {
 public:
  explicit NativeSource(const std::string& path) : Source(path), file_(path, GENERIC_READ) { whenOpened = statusNow(); }

  uint64_t size() const override { return whenOpened.size; }
  FileStatus statusNow() const override { return file_.status(); }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    while (!out.empty()) {
      // Each call names its own offset, so threads may share the handle.
      OVERLAPPED place{};
      place.Offset = static_cast<DWORD>(offset);
      place.OffsetHigh = static_cast<DWORD>(offset >> 32);
      DWORD count = 0;
      if (!::ReadFile(file_.get(), out.data(), sizeOfCall(out.size()), &count, &place) || count == 0) {
        throw ReadError(name(), FileError(lastSystemCause()));
      }
      offset += count;
      out = out.subspan(count);
    }
  }

 private:
  Handle file_;
};

class NativeSink final : public FileSink {
 public:
  NativeSink(const std::string& path, DWORD creation) : file_(path, GENERIC_WRITE, creation) {}

  void write(std::span<const uint8_t> bytes) override {
    for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
      if (!::WriteFile(file_.get(), bytes.data(), sizeOfCall(bytes.size()), &count, nullptr)) failSystemCall();
    }
  }

  void sync() override {
    if (!::FlushFileBuffers(file_.get())) failSystemCall();
  }
  void close() override { file_.close(); }

 private:
  Handle file_;
};

/// The only way to replace a file that is open, as IN is when it is also OUT. It needs Windows 10 and NTFS.
bool renameOverOpenFile(const std::string& from, const std::string& to) {
  // FileRenameInfoEx, and its flags REPLACE_IF_EXISTS and POSIX_SEMANTICS, which older headers lack.
  constexpr auto kExtendedRename = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD kFlags = 3;
  std::error_code error;
  const std::wstring target = std::filesystem::absolute(widePath(to), error).native();
  const size_t nameBytes = target.size() * sizeof(wchar_t);
  std::vector<uint8_t> buffer(sizeof(FILE_RENAME_INFO) + nameBytes);
  auto* request = reinterpret_cast<FILE_RENAME_INFO*>(buffer.data());
  std::memcpy(request, &kFlags, sizeof kFlags);
  request->FileNameLength = static_cast<DWORD>(nameBytes);
  std::memcpy(buffer.data() + offsetof(FILE_RENAME_INFO, FileName), target.data(), nameBytes);
  return !error && ::SetFileInformationByHandle(Handle(from, DELETE).get(), kExtendedRename, request,
                                                static_cast<DWORD>(buffer.size()));
}

class NativeFileSystem final : public FileSystem {
 public:
  FileStatus status(const std::string& path) override {
    if (::GetFileAttributesW(widePath(path).c_str()) == INVALID_FILE_ATTRIBUTES) {
      const DWORD error = ::GetLastError();
      if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND || error == ERROR_INVALID_NAME) return {};
    }
    return Handle(path, FILE_READ_ATTRIBUTES).status();
  }

  std::string realPath(const std::string& path) override {
    constexpr DWORD kLongestPath = 32768;
    std::wstring real(kLongestPath, L'\0');
    const Handle file(path, FILE_READ_ATTRIBUTES);
    const DWORD length = ::GetFinalPathNameByHandleW(file.get(), real.data(), kLongestPath, 0);
    if (length == 0) failSystemCall();
    const std::string text = textOfPath(real.substr(0, length));
    // It starts with a prefix after which "." and "/" would lose their meaning.
    return text.starts_with(R"(\\?\UNC\)") ? '\\' + text.substr(7) : text.substr(4);
  }

  std::vector<std::string> list(const std::string& folder) override try {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(widePath(folder))) {
      names.push_back(textOfPath(entry.path().filename()));
    }
    return names;
  } catch (const std::system_error& error) {
    throw FileError(systemCause(error.code()));
  }

  SourceRef open(const std::string& path, Hold /*hold*/) override { return std::make_shared<NativeSource>(path); }

  std::unique_ptr<FileSink> create(const std::string& path, uint32_t /*mode*/) override {
    return std::make_unique<NativeSink>(path, kind(path) == FileKind::Stream ? OPEN_EXISTING : CREATE_NEW);
  }

  void rename(const std::string& from, const std::string& to) override {
    if (::MoveFileExW(widePath(from).c_str(), widePath(to).c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
      return;
    const std::string cause = lastSystemCause();
    if (!renameOverOpenFile(from, to)) throw FileError(cause);
  }

  void remove(const std::string& path) override { ::DeleteFileW(widePath(path).c_str()); }

  /// `rename` writes through.
  void syncFolder(const std::string& /*folder*/) override {}

  ProcessName thisProcess() override {
    char host[256] = {};
    DWORD size = sizeof host;
    ::GetComputerNameExA(ComputerNameDnsHostname, host, &size);
    return {host, static_cast<uint32_t>(::GetCurrentProcessId())};
  }

  bool isRunning(uint32_t process) override {
    const HANDLE handle = ::OpenProcess(SYNCHRONIZE, FALSE, process);
    if (!handle) return ::GetLastError() != ERROR_INVALID_PARAMETER;
    const bool runs = ::WaitForSingleObject(handle, 0) != WAIT_OBJECT_0;
    ::CloseHandle(handle);
    return runs;
  }
};

}  // namespace

FileSystem& nativeFileSystem() {
  static NativeFileSystem files;
  return files;
}

}  // namespace netlathe

#endif
