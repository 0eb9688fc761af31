#pragma once

// The objects that JavaScript supplies. src/host.ts has their types.

#include <emscripten/val.h>

#include <span>
#include <string>
#include <utility>

#include "base/failure.h"
#include "io/file_system.h"

namespace netlathe {

using emscripten::val;

/// Calls a method. What it throws becomes a FileError, as C++ cannot catch an exception from JavaScript.
template <typename... Arguments>
val callHost(const val& object, const char* method, Arguments&&... arguments) {
  const val outcome = val::module_property("attempt")(object, val(method), val(std::forward<Arguments>(arguments))...);
  if (outcome["failure"].isString()) throw FileError(outcome["failure"].as<std::string>());
  return outcome["value"];
}

val outcomeOf(val (*run)(void* work), void* work);

/// The result of `work`, or what it threw, as an Outcome. An exception must not leave the module.
template <typename Work>
val guarded(Work work) {
  return outcomeOf([](void* erased) { return val((*static_cast<Work*>(erased))()); }, &work);
}

/// A Uint8Array over the module's memory. It is valid until that memory next grows.
inline val viewOf(std::span<const uint8_t> bytes) {
  return val(emscripten::typed_memory_view(bytes.size(), bytes.data()));
}

/// Sizes and offsets cross as numbers, which are exact up to 2^53.
inline double toNumber(uint64_t count) { return static_cast<double>(count); }
inline uint64_t toCount(double number) { return static_cast<uint64_t>(number); }

class HostSource : public Source {
 public:
  explicit HostSource(val source);

  const val& object() const { return source_; }
  uint64_t size() const override { return size_; }
  void read(uint64_t offset, std::span<uint8_t> out) const override;

 private:
  val source_;
  uint64_t size_;
};

class HostFileSystem final : public FileSystem {
 public:
  explicit HostFileSystem(val files) : files_(std::move(files)) {}

  FileStatus status(const std::string& path) override;
  std::string realPath(const std::string& path) override;
  std::vector<std::string> list(const std::string& folder) override;
  SourceRef open(const std::string& path, Hold hold) override;
  std::unique_ptr<FileSink> create(const std::string& path, uint32_t mode) override;
  void rename(const std::string& from, const std::string& to) override;
  void remove(const std::string& path) override;
  void syncFolder(const std::string& folder) override;
  ProcessName thisProcess() override;
  bool isRunning(uint32_t process) override;

 private:
  val files_;
};

}  // namespace netlathe
