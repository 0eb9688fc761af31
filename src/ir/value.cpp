#include "ir/value.h"

#include <algorithm>

#include "ir/node.h"

namespace netlathe {

Node* Value::producedBy(std::string_view op) const { return producer_ && producer_->is(op) ? producer_ : nullptr; }

std::optional<Ints> Value::ints() const {
  if (contents) return toNumbers(*contents);
  const Tensor* known = constant();
  if (!known || !(isInteger(known->type) || known->type == ElementType::Bool)) return std::nullopt;
  const Array array = known->load();
  const auto exceedsInt64 = [](int64_t bits) { return bits < 0; };
  if (known->type == ElementType::Uint64 && std::ranges::any_of(array.as<int64_t>(), exceedsInt64)) return std::nullopt;
  return array.toInts();
}

std::optional<double> Value::scalar() const {
  const Tensor* known = constant();
  if (!known || known->count() != 1) return std::nullopt;
  if (!isFloat(known->type) && !isInteger(known->type) && known->type != ElementType::Bool) return std::nullopt;
  return known->load().toDoubles()[0];
}

}  // namespace netlathe
