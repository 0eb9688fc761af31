#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>

namespace netlathe {

/// A list that holds its first few items in itself, so that most nodes and values need no allocation.
template <typename T, uint32_t kInline>
class SmallList {
  static_assert(std::is_trivial_v<T>);

 public:
  SmallList() = default;
  SmallList(const SmallList&) = delete;
  SmallList& operator=(const SmallList&) = delete;
  ~SmallList() {
    if (capacity_ > kInline) delete[] outside_;
  }

  T* begin() { return capacity_ > kInline ? outside_ : inside_; }
  const T* begin() const { return capacity_ > kInline ? outside_ : inside_; }
  T* end() { return begin() + size_; }
  const T* end() const { return begin() + size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t index) { return begin()[index]; }
  const T& operator[](size_t index) const { return begin()[index]; }
  T& back() { return end()[-1]; }

  void push(T item) {
    resize(size_ + 1);
    back() = item;
  }
  void pop() { --size_; }
  /// New items are zero.
  void resize(size_t size) {
    if (size > capacity_) grow(std::max<size_t>(size, size_t{2} * capacity_));
    if (size > size_) std::fill(end(), begin() + size, T{});
    size_ = static_cast<uint32_t>(size);
  }
  void assign(std::span<const T> items) {
    resize(items.size());
    std::ranges::copy(items, begin());
  }

 private:
  void grow(size_t capacity) {
    T* larger = new T[capacity];
    std::copy(begin(), end(), larger);
    if (capacity_ > kInline) delete[] outside_;
    outside_ = larger;
    capacity_ = static_cast<uint32_t>(capacity);
  }

  union {
    T inside_[kInline]{};
    T* outside_;
  };
  uint32_t size_ = 0;
  uint32_t capacity_ = kInline;
};

}  // namespace netlathe
