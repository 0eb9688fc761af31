#include "ir/declaration.h"

namespace netlathe {

bool operator==(const DeclaredType& a, const DeclaredType& b) {
  const bool sameInner = a.inner == b.inner || (a.inner && b.inner && *a.inner == *b.inner);
  return a.kind == b.kind && a.element == b.element && a.shape == b.shape && sameInner && a.extra == b.extra &&
         a.kindExtra == b.kindExtra && a.shapeExtra == b.shapeExtra;
}

DeclaredType declare(const Type& type) {
  DeclaredType declared{.kind = type.kind, .element = type.element};
  if (type.inner) declared.inner = std::make_shared<const DeclaredType>(declare(*type.inner));
  if (!type.shape) return declared;
  auto& sizes = declared.shape.emplace();
  sizes.reserve(type.shape->size());
  for (const Dim dim : *type.shape) {
    DeclaredDim& size = sizes.emplace_back(DeclaredDim{.number = dim.asNumber()});
    if (!dim.isNumber() && !dim.dependsOnData() && dim.isBrief()) size.name = dim.toString();
  }
  return declared;
}

Type typeOf(const DeclaredType& declared) {
  Type type{.kind = declared.kind, .element = declared.element};
  if (declared.inner) type.inner = std::make_shared<const Type>(typeOf(*declared.inner));
  if (!declared.shape) return type;
  auto& sizes = type.shape.emplace();
  for (const DeclaredDim& dim : *declared.shape) {
    sizes.push_back(dim.number && *dim.number >= 0 ? Dim(*dim.number) : Dim::unknown());
  }
  return type;
}

}  // namespace netlathe
