#include "io/paged_reader.h"

#include <algorithm>
#include <utility>

namespace netlathe {
namespace {

constexpr size_t kSmallestPage = size_t{4} << 10;
constexpr size_t kLargestPage = size_t{256} << 10;
constexpr size_t kSmallestCostlyPage = size_t{512} << 10;
constexpr size_t kLargestCostlyPage = size_t{8} << 20;

}  // namespace

PagedReader::PagedReader(SourceRef source) : source_(std::move(source)) {}

void PagedReader::load(uint64_t offset, size_t count) {
  const uint64_t size = source_->size();
  const bool follows = offset >= start_ && offset <= start_ + filled_;
  if (follows && start_ + filled_ >= size) return;

  const bool costly = source_->hasCostlyReads();
  const size_t smallest = costly ? kSmallestCostlyPage : kSmallestPage;
  const size_t largest = costly ? kLargestCostlyPage : kLargestPage;
  const bool isNear = offset >= start_ && offset <= start_ + filled_ + smallest;
  const size_t wanted = std::max(count, std::clamp(isNear ? filled_ * 2 : 0, smallest, largest));
  const auto length = static_cast<size_t>(std::min<uint64_t>(wanted, size - std::min(size, offset)));
  if (page_.size() < length) page_.resize(length);
  start_ = offset;
  filled_ = 0;
  if (length > 0) source_->read(offset, {page_.data(), length});
  filled_ = length;
}

}  // namespace netlathe
