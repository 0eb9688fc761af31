#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "io/source.h"

namespace netlathe {

/// The packed little-endian bytes of a tensor, wherever they are: in a file, in memory, or yet to be computed.
class Payload {
 public:
  Payload() = default;
  Payload(const Payload&) = delete;
  Payload& operator=(const Payload&) = delete;
  virtual ~Payload() = default;

  virtual uint64_t size() const = 0;
  /// Any range within `size()`, with working memory in proportion to `out`.
  virtual void read(uint64_t offset, std::span<uint8_t> out) const = 0;
  /// Not null when the bytes lie unchanged in a source, so that they can be copied or sliced without a look at them.
  virtual const SourceRange* range() const { return nullptr; }
  /// How many recipes deep it is. Reading recurses that far.
  virtual int depth() const { return 0; }
};

using PayloadRef = std::shared_ptr<const Payload>;

PayloadRef rangePayload(SourceRange range);
PayloadRef ownedPayload(Bytes bytes);
/// `pattern` again and again, for `size` bytes.
PayloadRef repeatedPayload(Bytes pattern, uint64_t size);

}  // namespace netlathe
