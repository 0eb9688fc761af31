#pragma once

#include <cstdint>
#include <vector>

namespace netlathe {

/// Objects with stable addresses, numbered in the order of their creation. A number is never reused.
template <typename T>
class Arena {
 public:
  T& add() {
    if (size_ % kChunk == 0) chunks_.emplace_back().reserve(kChunk);
    ++size_;
    return chunks_.back().emplace_back();
  }
  T& operator[](uint32_t index) { return chunks_[index / kChunk][index % kChunk]; }
  const T& operator[](uint32_t index) const { return chunks_[index / kChunk][index % kChunk]; }
  uint32_t size() const { return size_; }

 private:
  static constexpr uint32_t kChunk = 256;
  std::vector<std::vector<T>> chunks_;
  uint32_t size_ = 0;
};

}  // namespace netlathe
