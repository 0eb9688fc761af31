#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace netlathe {

using Bytes = std::vector<uint8_t>;

/// Bytes that can be read at any offset: a file, a Blob or memory.
class Source {
 public:
  explicit Source(std::string name) : name_(std::move(name)) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// What messages call it.
  const std::string& name() const { return name_; }
  virtual uint64_t size() const = 0;
  /// Fills all of `out`, or throws Error.
  virtual void read(uint64_t offset, std::span<uint8_t> out) const = 0;
  /// Whether a read takes long whatever its size, as in a browser, so that few large ones are best.
  virtual bool hasCostlyReads() const { return false; }

 private:
  std::string name_;
};

using SourceRef = std::shared_ptr<const Source>;

struct SourceRange {
  SourceRef source;
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// Opens a file that a model refers to, by its path from the model's folder. Throws Error if it is missing.
using SourceOpener = std::function<SourceRef(const std::string& relativePath)>;

SourceRef memorySource(std::string name, Bytes bytes);

}  // namespace netlathe
