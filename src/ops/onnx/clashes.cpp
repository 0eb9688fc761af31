#include "ops/onnx/clashes.h"

#include <algorithm>
#include <map>

#include "ops/onnx/accessors.h"
#include "ops/onnx/einsum.h"
#include "ops/onnx/window.h"

namespace netlathe::clash {
namespace {

Ints listedAxes(const Node& node, size_t operand) { return onnx::intsArgument(node, "axes", operand).value_or(Ints{}); }

/// `overhang` is how many positions short the window may be.
bool windowMisfits(const Node& node, const Ints& kernel, std::optional<int64_t> overhang) {
  if (kernel.empty()) return false;
  if (differ(rank(node, 0), kernel.size() + 2) || !onnx::declaredWindow(node, kernel)) return true;
  const std::optional<Window> window = shape(node, 0) && overhang ? onnx::windowOf(node) : std::nullopt;
  for (size_t axis = 0; window && axis < kernel.size(); ++axis) {
    if (provablyAtMost(onnx::windowPositions(*window, axis, (*shape(node, 0))[axis + 2]), -*overhang)) return true;
  }
  return false;
}

Clash inConvolution(const Node& node, size_t weights, Dim biases, bool isTransposed = false) {
  if (differ(rank(node, 0), rank(node, weights))) return Clash::OfRanks;
  const int64_t group = node.intAttribute("group", 1);
  Ints kernel = node.intsAttribute("kernel_shape");
  for (size_t axis = 0; axis < kernel.size(); ++axis) {
    if (differ(size(node, weights, static_cast<int64_t>(axis) + 2), kernel[axis])) return Clash::OfSizes;
  }
  const Dim whole = size(node, weights, 0);
  const Dim grouped = size(node, weights, 1) * group;
  if (group < 1 || leavesRemainder(whole, group) || differ(size(node, 0, 1), isTransposed ? whole : grouped) ||
      differ(biases, isTransposed ? grouped : whole)) {
    return Clash::OfSizes;
  }
  if (kernel.empty() && provablyAtMost(3, rank(node, weights))) {
    kernel = toNumbers(std::span(*shape(node, weights)).subspan(2)).value_or(Ints{});
  }
  return ofSizesIf(windowMisfits(node, kernel, isTransposed ? std::nullopt : std::optional<int64_t>(0)));
}

Clash inRecurrence(const Node& node, int gates) {
  if (differ(rank(node, 0), 3) || differ(rank(node, 5), 3)) return Clash::OfRanks;
  const Dim hidden = node.attribute("hidden_size") ? node.intAttribute("hidden_size", 0) : size(node, 2, 2);
  const Dim rows = hidden * gates;
  return ofSizesIf(differ(size(node, 0, 2), size(node, 1, 2)) || differ(size(node, 2, 2), hidden) ||
                   differ(size(node, 1, 1), rows) || differ(size(node, 2, 1), rows) ||
                   differ(size(node, 3, 1), rows * 2) || differ(size(node, 5, 2), hidden));
}

}  // namespace

Clash inFlatten(const Node& node) {
  return ofSizesIf(rank(node, 0) != node.intAttribute("axis", 1) && lacksAxis(node));
}

Clash inSlice(const Node& node) { return ofSizesIf(anyOutside(listedAxes(node, 3), rank(node, 0))); }

Clash inSqueeze(const Node& node) {
  const Ints axes = listedAxes(node, 1);
  return ofSizesIf(anyOutside(axes, rank(node, 0)) ||
                   std::ranges::any_of(axes, [&](int64_t axis) { return differ(size(node, 0, axis), 1); }));
}

Clash inUnsqueeze(const Node& node) {
  const Ints axes = listedAxes(node, 1);
  return ofSizesIf(anyOutside(axes, rank(node, 0) + axes.size()));
}

Clash inSplit(const Node& node) {
  const std::optional<Ints> lengths = onnx::intsArgument(node, "split", 1);
  if (lacksAxis(node) || !lengths) return inAxis(node);
  const Dim whole = size(node, 0, node.intAttribute("axis", 0));
  const size_t parts = node.outputs().size();
  if (lengths->empty()) return ofSizesIf(node.version() < 18 && leavesRemainder(whole, parts));
  Dim sum = 0;
  for (const int64_t length : *lengths) sum = sum + length;
  return ofSizesIf(lengths->size() != parts || differ(sum, whole));
}

Clash inElementIndices(const Node& node) {
  return ofSizesIf(lacksAxis(node) || differ(rank(node, 0), rank(node, 1)) || differ(rank(node, 0), rank(node, 2)));
}

Clash inExpand(const Node& node) { return ofSizesIf(cannotBroadcast(shape(node, 0), contents(node, 1), false)); }

Clash inTopK(const Node& node) {
  const Dims* given = contents(node, 1);
  const Dim wanted = given && !given->empty() ? given->front() : node.intAttribute("k", 0);
  return ofSizesIf(lacksAxis(node) || provablyAtMost(size(node, 0, node.intAttribute("axis", -1)) + 1, wanted));
}

Clash inPad(const Node& node) {
  const Dim count = node.input(1) ? size(node, 1, 0) : node.intsAttribute("pads").size();
  return ofSizesIf(differ(count, (node.input(3) ? size(node, 3, 0) : rank(node, 0)) * 2));
}

Clash inResize(const Node& node) {
  const Dim count = size(node, node.inputs().size() - 1, 0);
  return ofSizesIf(!node.attribute("axes") && differ(count, 0) && differ(count, rank(node, 0)));
}

Clash inMatMul(const Node& node) { return ofSizesIf(cannotMultiply(node, 1)); }

Clash inQLinearMatMul(const Node& node) { return ofSizesIf(cannotMultiply(node, 3)); }

Clash inGemm(const Node& node) {
  constexpr int kLastForMatricesAlone = 13;
  const bool lacksMatrices = differ(rank(node, 0), 2) || differ(rank(node, 1), 2);
  const Dim columns = size(node, 0, node.intAttribute("transA", 0) != 0 ? -2 : -1);
  const Dim rows = size(node, 1, node.intAttribute("transB", 0) != 0 ? -1 : -2);
  return ofSizesIf((node.version() <= kLastForMatricesAlone && lacksMatrices) || differ(columns, rows) ||
                   cannotBroadcast(shape(node, 2), node.output()->shape(), true));
}

Clash inEinsum(const Node& node) {
  std::vector<size_t> ranks;
  for (const Value* operand : node.inputs()) {
    if (!operand->shape()) return Clash::None;
    ranks.push_back(operand->shape()->size());
  }
  const auto equation = onnx::parseEinsum(node.stringAttribute("equation", ""), ranks);
  if (!equation) return Clash::OfSizes;
  std::map<int64_t, Dim> sizes;
  for (size_t index = 0; index < ranks.size(); ++index) {
    for (size_t axis = 0; axis < ranks[index]; ++axis) {
      const Dim each = (*shape(node, index))[axis];
      if (differ(each, 1) && differ(sizes.emplace(equation->operands[index][axis], each).first->second, each)) {
        return Clash::OfSizes;
      }
    }
  }
  return Clash::None;
}

/// Runtimes let a pooling overhang its operand by less than a stride.
Clash inPool(const Node& node) { return ofSizesIf(windowMisfits(node, node.intsAttribute("kernel_shape"), 1)); }

Clash inConv(const Node& node) { return inConvolution(node, 1, size(node, 2, 0)); }
Clash inConvInteger(const Node& node) { return inConvolution(node, 1, Dim::unknown()); }
Clash inQLinearConv(const Node& node) { return inConvolution(node, 3, size(node, 8, 0)); }
Clash inConvTranspose(const Node& node) { return inConvolution(node, 1, size(node, 2, 0), true); }

Clash inChannelParameters(const Node& node) {
  for (size_t index = 1; index < node.inputs().size(); ++index) {
    if (differ(size(node, index, 0), size(node, 0, 1))) return Clash::OfSizes;
  }
  return Clash::None;
}

Clash inTrailingParameters(const Node& node) {
  return ofSizesIf(lacksAxis(node) || cannotBroadcast(shape(node, 1), shape(node, 0), true) ||
                   cannotBroadcast(shape(node, 2), shape(node, 0), true));
}

Clash inScales(const Node& node) {
  const Dim count = size(node, 1, 0);
  const bool isPerAxis = rank(node, 1) == 1 && differ(count, 1) && node.intAttribute("block_size", 0) == 0;
  return ofSizesIf(isPerAxis &&
                   (differ(count, size(node, 0, node.intAttribute("axis", 1))) || differ(count, size(node, 2, 0))));
}

Clash inRnn(const Node& node) { return inRecurrence(node, 1); }
Clash inGru(const Node& node) { return inRecurrence(node, 3); }
Clash inLstm(const Node& node) { return inRecurrence(node, 4); }

}  // namespace netlathe::clash
