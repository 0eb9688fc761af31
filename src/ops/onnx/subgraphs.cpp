#include "ops/onnx/subgraphs.h"

#include <utility>
#include <vector>

#include "kernels/movement.h"

namespace netlathe::onnx {

bool subgraphsHaveEffects(const Node& node) {
  for (const Graph* graph : node.subgraphs()) {
    for (const Node* inner : graph->nodes()) {
      if (!inner->has(kPure)) return true;
      if (const auto hasEffects = inner->op().definition->hasEffects; hasEffects && hasEffects(*inner)) return true;
    }
  }
  return false;
}

Type typeAt(std::span<Value* const> values, size_t index) {
  return index < values.size() && values[index] ? values[index]->type : Type{};
}

std::vector<Datum> runBody(EvalContext& context, std::string_view name, std::vector<Datum> inputs, size_t outputCount) {
  const Graph* body = context.node().graphAttribute(name);
  if (body->inputs().size() != inputs.size() || body->outputs().size() != outputCount)
    decline("its ", name, " does not fit its operands and results");
  context.spend(1);
  return context.runSubgraph(body, std::move(inputs));
}

const Array& requireTensor(const Datum& datum) {
  if (!datum.array) decline("a value is not a tensor");
  return *datum.array;
}

Array joinTensors(EvalContext& context, std::span<const Datum> tensors, int64_t axis, bool stack) {
  if (tensors.empty()) decline("it has no tensors to join, and so no sizes");
  const Ints& first = requireTensor(tensors[0]).dims();
  const std::optional<size_t> at = checkedAxis(axis, first.size() + (stack ? 1 : 0));
  if (!at) decline("axis ", axis, " is out of range");
  int64_t count = 0;
  for (const Datum& tensor : tensors) count += static_cast<int64_t>(requireTensor(tensor).count());
  context.reserve(Ints{count});
  std::vector<Array> raised;
  raised.reserve(tensors.size());
  std::vector<const Array*> parts;
  for (const Datum& tensor : tensors) {
    parts.push_back(tensor.array.get());
    if (!stack) continue;
    if (tensor.array->dims() != first) decline("its tensors differ in size");
    Ints dims = first;
    dims.insert(dims.begin() + static_cast<ptrdiff_t>(*at), 1);
    parts.back() = &raised.emplace_back(tensor.array->reshaped(std::move(dims)));
  }
  std::optional<Array> joined = joinAlongAxis(parts, *at);
  if (!joined) decline("its tensors do not fit together");
  return std::move(*joined);
}

Array unstackedAt(const Array& array, size_t axis, int64_t position) {
  Ints dims = array.dims();
  dims.erase(dims.begin() + static_cast<ptrdiff_t>(axis));
  return sliceAxis(array, axis, position, 1).reshaped(std::move(dims));
}

}  // namespace netlathe::onnx
