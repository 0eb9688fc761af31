// The native command's operator new, on Linux. A graph is millions of small lists, and malloc and page faults would
// take a quarter of the time. The library leaves the choice of an allocator to its user.

#include <sys/mman.h>
#include <sys/resource.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <new>
#include <utility>

namespace netlathe {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

/// Asks for huge pages wherever a whole one fits.
void preferHugePages(const void* start, size_t size) {
  const auto address = reinterpret_cast<uintptr_t>(start);
  const uintptr_t first = (address + kHugePage - 1) / kHugePage * kHugePage;
  const uintptr_t end = (address + size) / kHugePage * kHugePage;
  if (first < end) ::madvise(reinterpret_cast<void*>(first), end - first, MADV_HUGEPAGE);
}

/// Null if there is no memory.
void* allocateUnpooled(size_t size) {
  // malloc puts a large block 16 bytes into a page. On some AMD processors, the kernel takes four times as long to copy
  // a page of a file to that place.
  constexpr size_t kSmallestBuffer = size_t{64} << 10;
  constexpr size_t kCacheLine = 64;
  if (size < kSmallestBuffer) return std::malloc(size == 0 ? 1 : size);
  void* block = nullptr;
  if (::posix_memalign(&block, kCacheLine, size) != 0) return nullptr;
  preferHugePages(block, size);
  return block;
}

/// Small blocks, for one thread. One range of addresses is cut into slabs, and each slab into blocks of one size.
class BlockPool {
 public:
  static constexpr size_t kLargestBlock = 256;

  /// False where addresses are rationed.
  bool open() {
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
      rlimit limit{};
      if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return false;
    }
    void* range = ::mmap(nullptr, kRange, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) return false;
    start_ = static_cast<std::byte*>(range);
    size_ = kRange;
    // A small model would not fill one.
    preferHugePages(start_ + kHugePage, kRange - kHugePage);
    return true;
  }

  bool holds(const void* block) const { return offsetOf(block) < size_; }

  /// Null once the range is used up.
  void* take(size_t size) {
    const size_t grains = size == 0 ? 1 : (size + kGrain - 1) / kGrain;
    if (!free_[grains] && !addSlab(grains)) return nullptr;
    return std::exchange(free_[grains], free_[grains]->next);
  }

  void give(void* block) {
    FreeBlock*& first = free_[grainsOfSlab_[offsetOf(block) / kSlab]];
    first = new (block) FreeBlock{first};
  }

 private:
  static constexpr size_t kGrain = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
  static constexpr size_t kSlab = size_t{8} << 10;
  static constexpr size_t kRange = size_t{1} << 30;
  struct FreeBlock {
    FreeBlock* next;
  };

  size_t offsetOf(const void* block) const {
    return reinterpret_cast<uintptr_t>(block) - reinterpret_cast<uintptr_t>(start_);
  }

  [[gnu::noinline]] bool addSlab(size_t grains) {
    if (used_ == size_) return false;
    grainsOfSlab_[used_ / kSlab] = static_cast<uint8_t>(grains);
    const size_t blockSize = grains * kGrain;
    for (size_t index = kSlab / blockSize; index-- > 0;) give(start_ + used_ + (index * blockSize));
    used_ += kSlab;
    return true;
  }

  std::byte* start_ = nullptr;
  size_t size_ = 0;
  size_t used_ = 0;
  FreeBlock* free_[(kLargestBlock / kGrain) + 1]{};
  uint8_t grainsOfSlab_[kRange / kSlab]{};
};

constinit BlockPool blockPool;
/// Only the main thread does. Others allocate with malloc, and the few pooled blocks that they free are not used again.
constinit thread_local bool ownsBlockPool = false;
[[maybe_unused]] const bool kPoolIsOpen = ownsBlockPool = blockPool.open();

}  // namespace
}  // namespace netlathe

// The standard library's forms for arrays, and those that do not throw, call these.

void* operator new(size_t size) {
  using namespace netlathe;
  if (size <= BlockPool::kLargestBlock && ownsBlockPool) {
    if (void* block = blockPool.take(size)) return block;
  }
  if (void* block = allocateUnpooled(size)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  using namespace netlathe;
  if (!blockPool.holds(block)) {
    std::free(block);
  } else if (ownsBlockPool) {
    blockPool.give(block);
  }
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
