#include "formats/onnx/name_scope.h"

#include <string>

namespace netlathe::wire {

Value* NameScope::claim(std::string_view name) {
  const size_t place = find(name);
  if (isClaimed_[place]) return model_.addUndefined(graph_, std::string(name));
  isClaimed_[place] = true;
  return values_[place];
}

void NameScope::close() {
  if (!outer_) return;
  for (Value* value : values_) {
    if (value->kind() != ValueKind::Undefined) continue;
    model_.replaceUses(value, outer_->read(value->name));
    model_.erase(value);
  }
}

size_t NameScope::find(std::string_view name) {
  if (const auto known = names_.find(name)) return *known;
  names_.insert(values_.emplace_back(model_.addUndefined(graph_, std::string(name)))->name);
  isClaimed_.push_back(false);
  return values_.size() - 1;
}

}  // namespace netlathe::wire
