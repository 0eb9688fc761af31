#include "ir/type.h"

#include "base/text.h"

namespace netlathe {

std::string Type::toString() const {
  const std::string held = inner ? inner->toString() : "?";
  switch (kind) {
    case TypeKind::Unknown:
      return "?";
    case TypeKind::Opaque:
      return "opaque";
    case TypeKind::Sequence:
      return cat("seq<", held, '>');
    case TypeKind::Optional:
      return cat("optional<", held, '>');
    case TypeKind::Map:
      return cat("map<", elementName(element), ',', held, '>');
    case TypeKind::Tensor:
    case TypeKind::SparseTensor:
      break;
  }
  std::string text(elementName(element));
  if (shape) {
    std::vector<std::string> sizes;
    sizes.reserve(shape->size());
    for (const Dim dim : *shape) sizes.push_back(dim.label());
    text += cat('[', join(sizes, ","), ']');
  }
  return kind == TypeKind::Tensor ? text : cat("sparse<", text, '>');
}

bool sameQuantization(const Type& a, const Type& b) {
  return a.quantization == b.quantization || (a.quantization && b.quantization && *a.quantization == *b.quantization);
}

bool contradict(const Type& a, const Type& b) {
  if (a.kind == TypeKind::Unknown || b.kind == TypeKind::Unknown) return false;
  if (a.kind != b.kind) return true;
  if (a.element != b.element && a.element != ElementType::Undefined && b.element != ElementType::Undefined) return true;
  if (a.inner && b.inner) return contradict(*a.inner, *b.inner);
  if (!a.shape || !b.shape) return false;
  if (a.shape->size() != b.shape->size()) return true;
  for (size_t axis = 0; axis < a.shape->size(); ++axis) {
    if (provablyDifferent((*a.shape)[axis], (*b.shape)[axis])) return true;
  }
  return false;
}

}  // namespace netlathe
