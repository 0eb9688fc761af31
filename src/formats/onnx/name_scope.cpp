#include "formats/onnx/name_scope.h"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

namespace netlathe::wire {

Value* NameScope::claim(std::string_view name) {
  Slot& slot = find(name);
  return std::exchange(slot.isClaimed, true) ? model_.addUndefined(graph_, std::string(name)) : slot.value;
}

void NameScope::close() {
  if (!outer_) return;
  for (Value* value : values_) {
    if (value->kind() != ValueKind::Undefined) continue;
    model_.replaceUses(value, outer_->read(value->name));
    model_.erase(value);
  }
}

NameScope::Slot& NameScope::find(std::string_view name) {
  if (values_.size() * 2 >= slots_.size()) grow();
  const auto hash = static_cast<uint32_t>(std::hash<std::string_view>{}(name));
  const size_t mask = slots_.size() - 1;
  for (size_t index = hash & mask;; index = (index + 1) & mask) {
    Slot& slot = slots_[index];
    if (!slot.value) {
      slot = {.value = model_.addUndefined(graph_, std::string(name)), .hash = hash};
      values_.push_back(slot.value);
      return slot;
    }
    if (slot.hash == hash && slot.value->name == name) return slot;
  }
}

void NameScope::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::max<size_t>(16, slots_.size() * 2)));
  const size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (!slot.value) continue;
    size_t index = slot.hash & mask;
    while (slots_[index].value) index = (index + 1) & mask;
    slots_[index] = slot;
  }
}

}  // namespace netlathe::wire
