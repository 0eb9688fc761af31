#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "io/file_system.h"

namespace netlathe {

/// One folder in memory. `beforeChange` runs before each change to it, and may throw.
class MemoryFolder final : public FileSystem {
 public:
  FileStatus status(const std::string& path) override {
    if (!files.contains(path)) return {};
    // An entry keeps its address when it is renamed, as a file keeps its identity.
    return {.kind = FileKind::File, .identity = cat(reinterpret_cast<uintptr_t>(&files.at(path)))};
  }
  std::string realPath(const std::string& path) override { return path == "." || path == "/." ? "/" : "/" + path; }
  std::vector<std::string> list(const std::string& /*folder*/) override {
    std::vector<std::string> names;
    for (const auto& file : files) names.push_back(file.first);
    return names;
  }
  SourceRef open(const std::string& path, Hold /*hold*/) override {
    if (!files.contains(path)) throw FileError("no such file or directory");
    return memorySource(path, files.at(path));
  }
  std::unique_ptr<FileSink> create(const std::string& path, uint32_t /*mode*/) override {
    beforeChange();
    return std::make_unique<Appender>(*this, files[path]);
  }
  void rename(const std::string& from, const std::string& to) override {
    beforeChange();
    auto entry = files.extract(from);
    entry.key() = to;
    files.erase(to);
    files.insert(std::move(entry));
  }
  void remove(const std::string& path) override { files.erase(path); }
  void syncFolder(const std::string& /*folder*/) override {}
  ProcessName thisProcess() override { return {"memory", 1}; }
  bool isRunning(uint32_t /*process*/) override { return true; }

  std::map<std::string, Bytes> files;
  std::function<void()> beforeChange = [] {};

 private:
  class Appender final : public FileSink {
   public:
    Appender(MemoryFolder& folder, Bytes& file) : folder_(folder), file_(file) {}
    void write(std::span<const uint8_t> bytes) override {
      folder_.beforeChange();
      file_.insert(file_.end(), bytes.begin(), bytes.end());
    }
    void sync() override {}

   private:
    MemoryFolder& folder_;
    Bytes& file_;
  };
};

}  // namespace netlathe
