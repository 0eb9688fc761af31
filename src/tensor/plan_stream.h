#pragma once

#include <cstddef>
#include <cstdint>

#include "io/sink.h"
#include "tensor/output_plan.h"
#include "tensor/read_ahead.h"

namespace netlathe {

/// Writes a plan in short steps, with a few megabytes of memory. Other threads compute what comes next, but only the
/// caller's uses the sink. To cancel, destroy it. The plan and the sink must outlive it.
class PlanStream {
 public:
  PlanStream(const OutputPlan& plan, Sink& sink, size_t threads = usefulThreads());

  bool isDone() const { return written_ == plan_.size(); }
  uint64_t written() const { return written_; }
  /// Call it until `isDone()`.
  void step();

 private:
  uint64_t copyPartOf(const OutputPlan::Piece& piece);

  const OutputPlan& plan_;
  Sink& sink_;
  uint64_t written_ = 0;
  /// For ranges that the sink cannot copy.
  LargeBlock buffer_;
  ReadAhead chunks_;
};

}  // namespace netlathe
