#pragma once

#include <cstdint>
#include <span>

#include "io/source.h"

namespace netlathe {

/// Takes bytes in order.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  /// A hint, before the first write, of how many bytes there will be. It never throws.
  virtual void reserve(uint64_t /*size*/) {}
  /// Takes all of them, or throws Error.
  virtual void write(std::span<const uint8_t> bytes) = 0;
  /// Appends the start of `range` without reading it into memory, and returns how many bytes that was: 0 if it cannot.
  virtual uint64_t copy(const SourceRange& /*range*/) { return 0; }
  /// After the last write. Throws Error if the bytes did not all arrive.
  virtual void close() {}
};

}  // namespace netlathe
