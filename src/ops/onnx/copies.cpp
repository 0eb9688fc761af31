#include "ops/onnx/copies.h"

#include <algorithm>

#include "ops/onnx/accessors.h"

namespace netlathe::onnx {

bool castCopies(const Node& node) {
  const ElementType type = node.input(0)->element();
  // A cast between 8-bit floats may saturate infinities.
  const bool maySaturate = isFloat(type) && elementBits(type) <= 8;
  return type != ElementType::Undefined && !maySaturate && type == node.output()->element();
}

bool concatCopies(const Node& node) { return node.inputs().size() == 1; }

bool expandCopies(const Node& node) { return sameShape(node.input(0)->type, node.output()->type); }

bool padCopies(const Node& node) {
  const auto amounts = intsArgument(node, "pads", 1);
  return amounts && *amounts == Ints(amounts->size(), 0);
}

bool sliceCopies(const Node& node) {
  const auto slices = slicedAxes(node);
  const Dims* shape = node.input(0)->shape();
  const auto takesAll = [shape](const AxisSlice& slice) {
    if (slice.step == 1 && slice.start == 0 && provablyAtMost(INT32_MAX, slice.end)) return true;
    if (!shape) return false;
    const Dim size = (*shape)[slice.axis];
    return sliceSpan(slice, size).count == size && (slice.step == 1 || size == 1);
  };
  return slices && std::ranges::all_of(*slices, takesAll);
}

bool splitCopies(const Node& node) { return node.outputs().size() == 1; }

bool tileCopies(const Node& node) {
  const auto repeats = node.input(1)->ints();
  return repeats && *repeats == Ints(repeats->size(), 1);
}

}  // namespace netlathe::onnx
