#include <algorithm>
#include <array>
#include <cstdint>

#include "passes/passes.h"
#include "rewrite/patch.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr int64_t kMostNarrowedIndices = 1 << 20;

bool narrowIndices(const Node& node, Patch& patch) {
  const Value* indices = node.input(1);
  const Tensor* tensor = indices->constant();
  if (!tensor || tensor->type != ElementType::Int64 || tensor->count() > kMostNarrowedIndices) return false;
  const Ints numbers = tensor->load().toInts();
  if (!std::ranges::all_of(numbers, [](int64_t number) { return number >= INT32_MIN && number <= INT32_MAX; })) {
    return false;
  }
  // Shared indices are stored twice until their last reader has changed.
  patch.allowMoreData();
  Value* narrow = patch.constant(Array::fromInts(ElementType::Int32, tensor->dims, numbers), indices->name);
  return patch.replace(node, patch.rebuildWith(node, 1, narrow));
}

constexpr std::array kNarrowIndexRules{
    Rule{.name = "narrow-constant-indices",
         .exactness = Exactness::Exact,
         .identity = "Constant int64 indices that fit in int32 are int32",
         .operators = "Gather GatherElements ScatterElements",
         .apply = narrowIndices,
         .onRequest = true},
};

}  // namespace
}  // namespace onnx

constinit const Pass kNarrowIndicesPass{.name = "narrow-indices",
                                        .summary = "Avoids int64, for a target that lacks it",
                                        .rules = onnx::kNarrowIndexRules,
                                        .dialect = "onnx"};

}  // namespace netlathe
