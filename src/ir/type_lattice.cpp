#include "ir/type_lattice.h"

#include <memory>
#include <utility>

namespace netlathe {
namespace {

bool widenShape(std::optional<Dims>& shape, const std::optional<Dims>& other) {
  if (!shape) return false;
  if (!other || other->size() != shape->size()) {
    shape.reset();
    return true;
  }
  bool changed = false;
  for (size_t axis = 0; axis < shape->size(); ++axis) {
    Dim& size = (*shape)[axis];
    if (size.isUnknown() || size == (*other)[axis]) continue;
    size = Dim::unknown();
    changed = true;
  }
  return changed;
}

}  // namespace

Type withoutSizes(Type type) {
  type.shape.reset();
  if (type.inner) type.inner = std::make_shared<const Type>(withoutSizes(*type.inner));
  return type;
}

bool widenType(Type& type, const Type& other) {
  if (type.kind == TypeKind::Unknown) return false;
  if (type.kind != other.kind && !(type.isTensor() && other.kind == TypeKind::Unknown)) {
    type = {};
    return true;
  }
  if (type.element == ElementType::Undefined) type.element = other.element;
  if (!type.inner) return widenShape(type.shape, other.shape);
  Type inner = *type.inner;
  const bool changed = widenType(inner, other.inner ? *other.inner : Type{});
  type.inner = std::make_shared<const Type>(std::move(inner));
  return changed;
}

}  // namespace netlathe
