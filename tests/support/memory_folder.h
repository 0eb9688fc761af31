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
  FileKind kind(const std::string& path) override { return files.contains(path) ? FileKind::File : FileKind::Missing; }
  std::string realPath(const std::string& path) override { return path == "." || path == "/." ? "/" : "/" + path; }
  SourceRef open(const std::string& path) override { return memorySource(path, files.at(path)); }
  std::unique_ptr<Sink> create(const std::string& path) override {
    beforeChange();
    return std::make_unique<Appender>(*this, files[path]);
  }
  void rename(const std::string& from, const std::string& to) override {
    beforeChange();
    files[to] = files.at(from);
    files.erase(from);
  }
  void remove(const std::string& path) override { files.erase(path); }

  std::map<std::string, Bytes> files;
  std::function<void()> beforeChange = [] {};

 private:
  class Appender final : public Sink {
   public:
    Appender(MemoryFolder& folder, Bytes& file) : folder_(folder), file_(file) {}
    void write(std::span<const uint8_t> bytes) override {
      folder_.beforeChange();
      file_.insert(file_.end(), bytes.begin(), bytes.end());
    }

   private:
    MemoryFolder& folder_;
    Bytes& file_;
  };
};

}  // namespace netlathe
