#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "io/source.h"

namespace netlathe {

/// Serves many small reads of a source from one cached page. Pages grow while the reads follow one another, and
/// shrink after a jump, so that the weights between the parts of a file's structure are not read.
class PagedReader {
 public:
  explicit PagedReader(SourceRef source);

  const SourceRef& source() const { return source_; }

  /// The cached bytes from `offset` on: at least `count`, unless the source ends first. Valid until the next call.
  std::span<const uint8_t> window(uint64_t offset, size_t count) {
    if (offset < start_ || offset + count > start_ + filled_) load(offset, count);
    const auto skipped = static_cast<size_t>(offset - start_);
    return {page_.data() + skipped, filled_ - skipped};
  }

 private:
  void load(uint64_t offset, size_t count);

  SourceRef source_;
  Bytes page_;
  uint64_t start_ = 0;
  size_t filled_ = 0;
};

}  // namespace netlathe
