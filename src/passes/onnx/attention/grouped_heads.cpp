// Query heads that share their keys and values can be rows of one product, which then reads the cache once and copies
// none of it.

#include <array>
#include <cmath>

#include "passes/onnx/attention/heads.h"
#include "passes/onnx/build.h"
#include "passes/onnx/shapes/size_builder.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// `x` with `heads` heads of `rows` rows each. A 0 in the target keeps a size, also that of an empty tensor.
Value* withHeadsAndRows(Patch& patch, Value* x, int64_t heads, Value* rows) {
  return patch.op("Reshape", {x, concat(patch, {patch.ints({0, heads}), rows, patch.ints({0})}, 0)});
}

bool foldGroupsIntoRows(const Node& node, Patch& patch) {
  constexpr double kLargestFactor = 256;
  const auto product = matchHeadProduct(node.output(), true);
  // A runtime broadcasts a single head without copying it, but then reads it for each query head.
  if (!product || product->groups == 1 || !(product->isRepeated || product->shared->producedBy("Concat")) ||
      std::abs(product->scale) > kLargestFactor || std::abs(product->scale) * kLargestFactor < 1) {
    return false;
  }
  Value* rows = product->rows;
  SizeBuilder sizes(patch, false);
  sizes.addSource(rows);
  Value* count = sizes.build(std::span(*rows->shape()).subspan(kPositionAxis, 1), false);
  if (!count) return false;
  const int64_t heads = headSize(rows, kHeadAxis);
  if (product->scale != 1) rows = patch.op("Mul", {rows, patch.scalar(rows->element(), product->scale)});
  rows =
      withHeadsAndRows(patch, rows, heads / product->groups, patch.op("Mul", {count, patch.ints({product->groups})}));
  Value* shared = product->isTransposed ? transpose(patch, product->shared, {0, 1, 3, 2}) : product->shared;
  readSizesFrom(patch, product->steps, {product->shared});
  // All layers share the targets of the Reshapes, which move nothing.
  patch.allowMoreNodes();
  return patch.replace(node.output(),
                       withHeadsAndRows(patch, patch.rebuild(node, {rows, shared})->output(), heads, count));
}

constexpr std::array kGroupedHeadRules{
    Rule{"fold-grouped-heads", Exactness::Rounding,
         "A product with repeated heads takes each group's query heads as rows instead; it adds Reshapes", "MatMul",
         foldGroupsIntoRows},
};

}  // namespace
}  // namespace onnx

constinit const Pass kGroupedHeadsPass{.name = "grouped-heads",
                                       .summary = "Lets query heads share keys and values without copying them",
                                       .rules = onnx::kGroupedHeadRules,
                                       .dialect = "onnx"};

}  // namespace netlathe
