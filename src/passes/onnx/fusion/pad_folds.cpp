#include <algorithm>
#include <array>
#include <limits>

#include "ops/onnx/accessors.h"
#include "ops/onnx/window.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// A constant Pad of the spatial axes alone, in front of a window operator.
struct SpatialPadding {
  Value* source;
  /// Of a Transpose between the two; empty if there is none.
  Ints permutation;
  double fill;
  /// With those that the operator has already.
  Ints pads;
};

std::optional<SpatialPadding> paddingBefore(const Node& window) {
  const std::string_view autoPad = window.stringAttribute("auto_pad", "NOTSET");
  if (autoPad != "NOTSET" && autoPad != "VALID") return std::nullopt;
  const Node* transposition = soleProducer(window.input(0), "Transpose");
  const Node* pad = (transposition ? transposition : &window)->input(0)->producedBy("Pad");
  const auto fill = pad ? padFill(*pad) : std::nullopt;
  const auto symbolic = fill ? padAmounts(*pad) : std::nullopt;
  const auto amounts = symbolic ? toNumbers(*symbolic) : std::nullopt;
  if (!amounts || amounts->size() < 6 || std::ranges::min(*amounts) < 0) return std::nullopt;
  const size_t rank = amounts->size() / 2;
  SpatialPadding padding{pad->input(0), {}, *fill, Ints(2 * (rank - 2), 0)};
  if (transposition) padding.permutation = transposition->op().definition->permutation(*transposition).value_or(Ints{});
  if (autoPad == "NOTSET") padding.pads = window.intsAttribute("pads", padding.pads);
  if (padding.pads.size() != 2 * (rank - 2) || (transposition && padding.permutation.size() != rank))
    return std::nullopt;
  for (size_t side = 0; side < 2; ++side) {
    for (size_t axis = 0; axis < rank; ++axis) {
      const int64_t amount =
          (*amounts)[(side * rank) + (transposition ? static_cast<size_t>(padding.permutation[axis]) : axis)];
      if (axis < 2 ? amount != 0 : amount > INT32_MAX) return std::nullopt;
      if (axis >= 2) padding.pads[(side * (rank - 2)) + axis - 2] += amount;
    }
  }
  return padding;
}

bool absorbPadding(const Node& window, Patch& patch, const SpatialPadding& padding, const Attributes& attributes) {
  Values operands = window.inputList();
  operands[0] = transpose(patch, padding.source, padding.permutation);
  return patch.replace(
      window,
      patch.rebuild(window, operands, withAttribute(withoutAttribute(attributes, "auto_pad"), "pads", padding.pads)));
}

/// Runtimes refuse a pooling whose window may hold nothing but padding.
bool windowsReachData(const Node& pool, const SpatialPadding& padding) {
  const Ints& pads = padding.pads;
  const Dims* shape = padding.source->shape();
  if (!shape || shape->size() != (pads.size() / 2) + 2) return false;
  for (size_t axis = 2; axis < shape->size(); ++axis) {
    const size_t from = padding.permutation.empty() ? axis : static_cast<size_t>(padding.permutation[axis]);
    if (!provablyAtMost(1, (*shape)[from])) return false;
  }
  const Ints kernel = pool.intsAttribute("kernel_shape");
  const Ints dilations = pool.intsAttribute("dilations");
  if (pads.size() != 2 * kernel.size() || dilations != Ints(dilations.size(), 1)) return false;
  for (size_t index = 0; index < pads.size(); ++index) {
    if (pads[index] >= kernel[index % kernel.size()]) return false;
  }
  // With ceil_mode, the last window is dropped if it starts in the padding, but not if it starts in padded data.
  return pool.intAttribute("ceil_mode", 0) == 0 && pool.outputs().size() == 1;
}

bool foldPadIntoConv(const Node& node, Patch& patch) {
  const auto padding = paddingBefore(node);
  return padding && padding->fill == 0 && absorbPadding(node, patch, *padding, node.attributes);
}

bool foldPadIntoAveragePool(const Node& node, Patch& patch) {
  const auto padding = paddingBefore(node);
  if (!padding || padding->fill != 0 || !windowsReachData(node, *padding)) return false;
  const Ints own = node.intsAttribute("pads");
  if (node.intAttribute("count_include_pad", 0) == 0 && own != Ints(own.size(), 0)) return false;
  return absorbPadding(node, patch, *padding, withAttribute(node.attributes, "count_include_pad", int64_t{1}));
}

bool foldPadIntoMaxPool(const Node& node, Patch& patch) {
  const auto padding = paddingBefore(node);
  if (!padding || !windowsReachData(node, *padding)) return false;
  const bool isNotNegative = padding->source->producedBy("Relu") || padding->source->producedBy("Sigmoid");
  const bool neverWins =
      padding->fill == -std::numeric_limits<double>::infinity() || (padding->fill <= 0 && isNotNegative);
  return neverWins && absorbPadding(node, patch, *padding, node.attributes);
}

/// Runtimes and checkers all agree on the sizes that plain padding gives.
bool spellOutCeilMode(const Node& pool, Patch& patch) {
  if (pool.outputs().size() != 1 || !dropsLastWindow(pool)) return false;
  Window window = *windowOf(pool);
  const auto from = toNumbers(std::span(*pool.input(0)->shape()).subspan(2));
  const auto to = toNumbers(std::span(*pool.output()->shape()).subspan(2));
  if (!from || !to || pool.stringAttribute("auto_pad", "NOTSET") != "NOTSET") return false;
  for (size_t axis = 0; axis < window.rank(); ++axis) {
    const int64_t needed =
        (((*to)[axis] - 1) * window.strides[axis]) + window.extent(axis) - window.pads[axis] - (*from)[axis];
    int64_t& endPadding = window.pads[window.rank() + axis];
    if (needed <= endPadding) continue;
    if (needed >= window.kernel[axis] || pool.intAttribute("count_include_pad", 0) != 0) return false;
    endPadding = needed;
  }
  const Attributes attributes = withAttribute(withoutAttribute(pool.attributes, "ceil_mode"), "pads", window.pads);
  return patch.replace(pool, patch.rebuild(pool, pool.inputList(), attributes));
}

constexpr std::array kPadFoldRules{
    Rule{"pad-conv", Exactness::Rounding,
         "Zeros around the spatial axes, also before a Transpose, are the Conv's own padding", "Conv", foldPadIntoConv},
    Rule{"pad-average-pool", Exactness::Rounding, "The same for an AveragePool that counts its padding", "AveragePool",
         foldPadIntoAveragePool},
    Rule{"pad-max-pool", Exactness::Exact, "The same for a MaxPool, if the fill can never be the largest", "MaxPool",
         foldPadIntoMaxPool},
    Rule{"pool-without-ceil", Exactness::Rounding,
         "A pooling whose ceil_mode drops a last window, which ONNX's checker miscounts, gets plain padding instead",
         "MaxPool AveragePool LpPool", spellOutCeilMode},
};

}  // namespace
}  // namespace onnx

constinit const Pass kPadFoldsPass{.name = "pad-folds",
                                   .summary = "Moves padding into convolutions and poolings",
                                   .rules = onnx::kPadFoldRules,
                                   .dialect = "onnx"};

}  // namespace netlathe
