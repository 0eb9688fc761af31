#include "analysis/labels.h"

#include "analysis/summary.h"
#include "base/text.h"

namespace netlathe {

std::string nameOfNode(const Node& node) {
  if (!node.name.empty()) return node.name;
  for (const Value* result : node.outputs()) {
    if (result && !result->name.empty()) return result->name;
  }
  return operatorLabel(node.op());
}

Strings namesOfNodes(const Nodes& nodes) {
  Strings names;
  names.reserve(nodes.size());
  for (const Node* node : nodes) names.push_back(nameOfNode(*node));
  return names;
}

std::string typeLabel(const DeclaredType& type) {
  if (type.kind != TypeKind::Tensor || !type.shape) return typeOf(type).toString();
  Strings sizes;
  for (const DeclaredDim& dim : *type.shape) sizes.push_back(dim.number ? cat(*dim.number) : dim.name.value_or("?"));
  return cat(elementName(type.element), '[', join(sizes, ","), ']');
}

std::string typeLabel(const Declaration* declaration) {
  return declaration && declaration->type ? typeLabel(*declaration->type) : "?";
}

std::string typeLabel(const Tensor& tensor) { return cat(elementName(tensor.type), '[', join(tensor.dims, ","), ']'); }

std::string typeLabel(const Value& value) {
  return value.type.kind == TypeKind::Unknown ? typeLabel(value.declaration.get()) : value.type.toString();
}

}  // namespace netlathe
