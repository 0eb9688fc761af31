#pragma once

// What a writer returns: where each byte of each file comes from. No weight is read until the plan is streamed.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tensor/payload.h"

namespace netlathe {

/// The contents of one file.
class OutputPlan {
 public:
  struct Piece {
    /// From the start of the file.
    uint64_t offset = 0;
    /// Null for a piece of literal bytes.
    PayloadRef payload;
    Bytes literal;

    uint64_t size() const { return payload ? payload->size() : literal.size(); }
    uint64_t end() const { return offset + size(); }
    /// Not null when the piece lies unchanged in a source.
    const SourceRange* range() const { return payload ? payload->range() : nullptr; }
  };

  void append(std::span<const uint8_t> bytes);
  void append(std::string_view text);
  /// A range that continues the last one is joined to it.
  void append(PayloadRef payload);
  /// Appends zeros until the size is a multiple of `alignment`.
  void align(size_t alignment);

  uint64_t size() const { return size_; }
  /// In order, and none empty.
  std::span<const Piece> pieces() const { return pieces_; }
  /// The piece that holds that byte, and those after it. None from `size()` on.
  std::span<const Piece> piecesFrom(uint64_t offset) const;
  /// Any range within `size()`.
  void read(uint64_t offset, std::span<uint8_t> out) const;
  /// All of it, in memory.
  Bytes toBytes() const;

 private:
  std::vector<Piece> pieces_;
  uint64_t size_ = 0;
};

struct OutputFile {
  /// Without a folder.
  std::string name;
  OutputPlan plan;
};

/// The model's own file first, then any that it refers to.
using OutputFiles = std::vector<OutputFile>;

}  // namespace netlathe
