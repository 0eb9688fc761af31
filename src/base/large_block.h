#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace netlathe {

/// Memory that is not initialized, for arenas and for buffers of file data. It starts on a cache line: on some AMD
/// processors the kernel takes four times as long to copy a page of a file to where malloc would put it. On Linux it
/// asks for huge pages, as page faults would take a sixth of the time on a large graph.
class LargeBlock {
 public:
  /// Its first `size` bytes. If it has to grow for that, its contents are lost.
  std::span<uint8_t> first(size_t size);

 private:
  struct Release {
    void operator()(uint8_t* start) const;
  };

  std::unique_ptr<uint8_t, Release> start_;
  size_t size_ = 0;
};

}  // namespace netlathe
