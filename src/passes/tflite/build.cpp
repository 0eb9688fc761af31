#include "passes/tflite/build.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "ir/traversal.h"
#include "ops/tflite/dialect.h"
#include "passes/permutation.h"

namespace netlathe::tflite {
namespace {

struct NewestTranspose {
  std::optional<int> version;
};

int newestTransposeIn(const Patch& patch) {
  std::optional<int>& newest = patch.remembered<NewestTranspose>().version;
  if (newest) return *newest;
  newest = 0;
  for (const Graph* graph : allGraphs(patch.model())) {
    for (const Node* node : graph->nodes()) {
      if (node->is("TRANSPOSE")) newest = std::max(*newest, node->version());
    }
  }
  return *newest;
}

/// The oldest that handles it; 0 for none.
int transposeVersionFor(ElementType type, size_t rank) {
  using enum ElementType;
  const bool isOriginal = type == Float32 || type == Uint8 || type == Int32 || type == Int64;
  if (rank > 6 || !(isOriginal || type == Int8 || type == Bool || type == Int16)) return 0;
  if (rank == 6) return 6;
  if (type == Int16) return 5;
  if (rank == 5) return 4;
  if (type == Bool) return 3;
  return type == Int8 ? 2 : 1;
}

}  // namespace

Value* indexConstant(Patch& patch, const Ints& elements, Ints dims) {
  if (dims.empty()) dims = {std::ssize(elements)};
  return patch.constant(Array::fromInts(ElementType::Int32, std::move(dims), elements));
}

Value* reshape(Patch& patch, Value* x, const Dims& sizes) {
  if (!x || x->type.shape == sizes) return x;
  Ints target;
  for (const Dim size : sizes) target.push_back(size.asNumber().value_or(-1));
  const auto open = std::ranges::count(target, -1);
  if (target.empty() || open > 1 || std::ranges::count(target, 0) > 0 || std::ranges::max(target) > INT32_MAX)
    return nullptr;
  return patch.op("RESHAPE", {x, indexConstant(patch, target)});
}

Value* unsqueeze(Patch& patch, Value* x, const Ints& axes) {
  if (!x || !x->shape()) return nullptr;
  Dims sizes = *x->shape();
  for (const int64_t axis : axes) sizes.insert(sizes.begin() + static_cast<std::ptrdiff_t>(axis), 1);
  return reshape(patch, x, sizes);
}

Value* transpose(Patch& patch, Value* x, const Ints& permutation) {
  if (!x || std::ranges::is_sorted(permutation)) return x;
  if (x->rank() != permutation.size()) return nullptr;
  if (!reordersElements(*x->shape(), permutation)) {
    if (Value* reshaped = reshape(patch, x, permuted(*x->shape(), permutation))) return reshaped;
  }
  const int version = transposeVersionFor(x->element(), permutation.size());
  if (version == 0 || version > newestTransposeIn(patch)) return nullptr;
  const Operator* op = patch.model().findOperator({}, "TRANSPOSE", overloadFor(version), patch.scope());
  return patch.node(op, {x, indexConstant(patch, permutation)}, 1)->output();
}

const Node* soleProducer(const Value* value, std::string_view types) {
  const Node* producer = value->hasOneUse() ? value->producer() : nullptr;
  return producer && producer->isAnyOf(types) ? producer : nullptr;
}

bool hasActivation(const Node& node) { return node.stringAttribute(kActivationOption, "NONE") != "NONE"; }

}  // namespace netlathe::tflite
