#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "base/large_block.h"
#include "tensor/output_plan.h"

namespace netlathe {

/// How many threads are worth using to write a plan, the caller's included. It is 1 in WebAssembly.
size_t usefulThreads();

/// Reads chunks of a plan on several threads, and hands them over in order. It holds at most four chunks.
class ReadAhead {
 public:
  struct Chunk {
    uint64_t offset = 0;
    size_t size = 0;
  };
  /// The first chunk that starts at or after an offset; an empty one if there is none.
  using Cutter = std::function<Chunk(uint64_t offset)>;

  /// `threads` counts the caller, which reads too while it waits.
  ReadAhead(const OutputPlan& plan, Cutter cut, size_t threads);
  /// Waits for the reads that have begun, and starts no more.
  ~ReadAhead();

  /// The next chunk, which must exist. It is valid until the next call. Throws what its read threw.
  std::span<const uint8_t> next();

 private:
  struct Slot {
    LargeBlock buffer;
    size_t size = 0;
    std::exception_ptr failure;
    bool isReady = false;
  };

  /// False if there is no chunk left, or no slot for it. The lock is open during the read.
  bool readOne(std::unique_lock<std::mutex>& lock);
  void work();

  const OutputPlan& plan_;
  Cutter cut_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Chunk upcoming_;
  /// Chunk n has slot n modulo their number. The counts are of chunks.
  std::array<Slot, 4> slots_;
  size_t begun_ = 0;
  size_t handedOver_ = 0;
  size_t released_ = 0;
  std::vector<std::thread> workers_;
};

}  // namespace netlathe
