#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace netlathe {

/// Names that outlive the set, numbered as they come. A million of them cost no allocation each, and a look-up misses
/// the cache about once.
class NameSet {
 public:
  explicit NameSet(size_t expected = 0) : slots_(slotsFor(expected)) { names_.reserve(expected); }

  std::optional<uint32_t> find(std::string_view name) const {
    const Slot& slot = slots_[placeOf(name, hashOf(name))];
    return slot.isFree() ? std::nullopt : std::optional(slot.number);
  }

  /// False if it was there already.
  bool insert(std::string_view name) {
    if (slots_.size() < slotsFor(names_.size() + 1)) grow();
    const uint32_t hash = hashOf(name);
    Slot& slot = slots_[placeOf(name, hash)];
    if (!slot.isFree()) return false;
    slot = {hash, static_cast<uint32_t>(names_.size())};
    names_.push_back(name);
    return true;
  }

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t number = UINT32_MAX;

    bool isFree() const { return number == UINT32_MAX; }
  };

  static size_t slotsFor(size_t count) { return std::bit_ceil(count + (count / 2) + 8); }
  static uint32_t hashOf(std::string_view name) { return static_cast<uint32_t>(std::hash<std::string_view>{}(name)); }

  /// The slot that has the name, or the free one that would take it.
  size_t placeOf(std::string_view name, uint32_t hash) const {
    const size_t mask = slots_.size() - 1;
    for (size_t place = hash & mask;; place = (place + 1) & mask) {
      const Slot& slot = slots_[place];
      if (slot.isFree() || (slot.hash == hash && names_[slot.number] == name)) return place;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.isFree()) continue;
      const size_t mask = slots_.size() - 1;
      size_t place = slot.hash & mask;
      while (!slots_[place].isFree()) place = (place + 1) & mask;
      slots_[place] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::vector<std::string_view> names_;
};

}  // namespace netlathe
