#pragma once

// What a writer returns: where each byte of each file comes from. No weight is read until the plan is streamed.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/sink.h"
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

/// Writes a plan in short steps, with a few megabytes of memory. The plan and the sink must outlive it.
class PlanStream {
 public:
  PlanStream(const OutputPlan& plan, Sink& sink) : plan_(&plan), sink_(&sink) {}

  bool isDone() const { return written_ == plan_->size(); }
  uint64_t written() const { return written_; }
  /// Call it until `isDone()`.
  void step();

 private:
  bool copyRange();

  const OutputPlan* plan_;
  Sink* sink_;
  uint64_t written_ = 0;
  size_t piece_ = 0;
  Bytes buffer_;
};

}  // namespace netlathe
