#pragma once

// Views of a node that hide how its operator changed between versions. Each gives nothing when an operand that
// it needs is not known, or is invalid.

#include <optional>
#include <string_view>
#include <vector>

#include "ir/node.h"

namespace netlathe::onnx {

/// Integers that moved from the attribute `name` to operand `index`, as the axes of Squeeze did. Empty if absent.
std::optional<Ints> intsArgument(const Node& node, std::string_view name, size_t index);

/// The axes that a kReduces operator reduces: ascending, and counted from the front.
std::optional<Ints> reducedAxes(const Node& node);

struct AxisSlice {
  size_t axis;
  /// As written: negative ones count from the end, and neither is clamped.
  Dim start;
  Dim end;
  int64_t step;
};

/// Of a Slice, sorted by axis.
std::optional<std::vector<AxisSlice>> slicedAxes(const Node& node);

/// The first position that a slice takes from an axis of `size`, and how many it takes. Either may be unknown.
struct SliceSpan {
  Dim first;
  Dim count;
};
SliceSpan sliceSpan(const AxisSlice& slice, Dim size);

/// Of a Pad: what it adds before each axis of its operand, then after each.
std::optional<Dims> padAmounts(const Node& node);

/// Of a Constant.
TensorRef constantValue(const Node& node);

/// The tensor of a constant, or of the result of a Constant node, if it can be loaded.
TensorRef knownTensor(const Value& value);

}  // namespace netlathe::onnx
