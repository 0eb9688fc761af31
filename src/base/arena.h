#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/large_block.h"

namespace netlathe {

/// Objects with stable addresses, numbered in the order of their creation. A number is never reused.
template <typename T>
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    for (uint32_t index = 0; index < size_; ++index) std::destroy_at(&(*this)[index]);
  }

  T& add() {
    if (size_ == rows_.size() * kRow) addBlock();
    T* added = std::construct_at(rows_[size_ / kRow] + (size_ % kRow));
    ++size_;
    return *added;
  }
  T& operator[](uint32_t index) { return rows_[index / kRow][index % kRow]; }
  const T& operator[](uint32_t index) const { return rows_[index / kRow][index % kRow]; }
  uint32_t size() const { return size_; }

 private:
  static constexpr uint32_t kRow = 256;

  /// Blocks double until they span several huge pages.
  void addBlock() {
    const size_t rows = std::clamp<size_t>(rows_.size(), 1, 256);
    auto* first = reinterpret_cast<T*>(blocks_.emplace_back().first(rows * kRow * sizeof(T)).data());
    for (size_t row = 0; row < rows; ++row) rows_.push_back(first + (row * kRow));
  }

  std::vector<LargeBlock> blocks_;
  std::vector<T*> rows_;
  uint32_t size_ = 0;
};

}  // namespace netlathe
