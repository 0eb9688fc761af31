#include "base/large_block.h"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace netlathe {
namespace {

constexpr std::align_val_t kCacheLine{64};

void preferHugePages([[maybe_unused]] std::span<uint8_t> block) {
#ifdef __linux__
  constexpr size_t kHugePage = size_t{2} << 20;
  void* start = block.data();
  size_t size = block.size();
  if (std::align(kHugePage, kHugePage, start, size)) ::madvise(start, size / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace

void LargeBlock::Release::operator()(uint8_t* start) const { ::operator delete(start, kCacheLine); }

std::span<uint8_t> LargeBlock::first(size_t size) {
  if (size > size_) {
    // The old block goes first, so that both are never held.
    *this = {};
    start_.reset(static_cast<uint8_t*>(::operator new(size, kCacheLine)));
    size_ = size;
    preferHugePages({start_.get(), size});
  }
  return {start_.get(), size};
}

}  // namespace netlathe
