#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include "base/sort.h"
#include "ops/onnx/accessors.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

bool keepsAxes(const Node& reduction) { return reduction.intAttribute("keepdims", 1) == 1; }

bool mergeReductions(const Node& node, Patch& patch) {
  const Node* inner = soleProducer(node.input(0), node.op().type);
  if (!inner || keepsAxes(*inner) != keepsAxes(node)) return false;
  // A mean of integers is rounded at each step.
  if (node.is("ReduceMean") && !isFloat(node.output()->element())) return false;
  const auto first = reducedAxes(*inner);
  const auto second = reducedAxes(node);
  if (!first || !second) return false;
  Ints axes = *first;
  for (int64_t axis : *second) {
    for (const int64_t gone : *first) axis += !keepsAxes(node) && gone <= axis ? 1 : 0;
    if (std::ranges::find(axes, axis) == axes.end()) axes.push_back(axis);
  }
  sortStably(axes);
  return patch.replace(node.output(), reduce(patch, node.op().type, inner->input(0), axes, keepsAxes(node)));
}

/// Replaces the node by the reduction `type` of `x`, along the axes of the reduction that gave `r`.
bool reduceInstead(const Node& node, Patch& patch, const std::optional<Match>& match, std::string_view type) {
  if (!match || !isCommonFloat(node.output()->element())) return false;
  const Node& reduction = *(*match)["r"]->producer();
  const auto axes = reducedAxes(reduction);
  return axes && patch.replace(node.output(), reduce(patch, type, (*match)["x"], *axes, keepsAxes(reduction)));
}

bool sumToMean(const Node& node, Patch& patch) {
  static const Pattern kScaledSum("Product(#k, r:ReduceSum(x, ...))");
  const auto match = kScaledSum.match(node);
  const Dims* sizes = match ? (*match)["x"]->shape() : nullptr;
  const auto axes = sizes ? reducedAxes(*(*match)["r"]->producer()) : std::nullopt;
  if (!axes) return false;
  double count = 1;
  for (const int64_t axis : *axes)
    count *= static_cast<double>((*sizes)[static_cast<size_t>(axis)].asNumber().value_or(0));
  return isRoundingOf(match->number("k") * count, 1, node.output()->element()) &&
         reduceInstead(node, patch, match, "ReduceMean");
}

bool fuseVectorNorm(const Node& node, Patch& patch) {
  static const Pattern kLength(
      "Sqrt(r:ReduceSum(Mul(x, x) | Pow(Abs(x) | x, 2), ...) | r:ReduceSumSquare(x, ...)) | "
      "Pow(r:ReduceSum(Mul(x, x) | Pow(Abs(x) | x, 2), ...) | r:ReduceSumSquare(x, ...), 0.5)");
  static const Pattern kAbsoluteSum("r:ReduceSum(Abs(x), ...)");
  return reduceInstead(node, patch, kLength.match(node), "ReduceL2") ||
         reduceInstead(node, patch, kAbsoluteSum.match(node), "ReduceL1");
}

bool flattenPooling(const Node& node, Patch& patch) {
  const Node* pool = soleProducer(node.input(0), "GlobalAveragePool");
  const Dims* sizes = pool ? pool->input(0)->shape() : nullptr;
  if (!sizes || sizes->size() < 3 || node.output()->type.shape != Dims{(*sizes)[0], (*sizes)[1]}) return false;
  Ints axes(sizes->size() - 2);
  std::iota(axes.begin(), axes.end(), 2);
  return patch.replace(node.output(), reduce(patch, "ReduceMean", pool->input(0), axes, false));
}

constexpr std::array kReductionRules{
    Rule{"extreme-chain", Exactness::Exact, "The extreme of extremes is one reduction", "ReduceMin ReduceMax",
         mergeReductions},
    Rule{"sum-chain", Exactness::Rounding, "So is a sum of sums, a mean of means and a product of products",
         "ReduceSum ReduceMean ReduceProd", mergeReductions},
    Rule{"sum-to-mean", Exactness::Rounding, "A sum divided by the number of its terms is ReduceMean", "Mul Div",
         sumToMean},
    Rule{"vector-norm", Exactness::Rounding,
         "The root of a sum of squares is ReduceL2, and a sum of magnitudes ReduceL1", "Sqrt Pow ReduceSum",
         fuseVectorNorm},
    Rule{"pool-to-mean", Exactness::Rounding, "A GlobalAveragePool that is flattened is one ReduceMean", "",
         flattenPooling, kReshapes},
};

}  // namespace
}  // namespace onnx

constinit const Pass kReductionsPass{.name = "reductions",
                                     .summary = "Merges reductions with each other and with their neighbours",
                                     .rules = onnx::kReductionRules,
                                     .dialect = "onnx"};

}  // namespace netlathe
