#pragma once

#include <bit>
#include <functional>
#include <string_view>
#include <vector>

namespace netlathe {

/// A set of up to `capacity` names that are not empty and outlive it. Unlike std::unordered_set it allocates once.
class NameSet {
 public:
  explicit NameSet(size_t capacity) : slots_(std::bit_ceil((2 * capacity) + 1)) {}

  /// False if it was there already.
  bool insert(std::string_view name) {
    const size_t mask = slots_.size() - 1;
    size_t slot = std::hash<std::string_view>{}(name)&mask;
    for (; !slots_[slot].empty(); slot = (slot + 1) & mask) {
      if (slots_[slot] == name) return false;
    }
    slots_[slot] = name;
    return true;
  }

 private:
  std::vector<std::string_view> slots_;
};

}  // namespace netlathe
