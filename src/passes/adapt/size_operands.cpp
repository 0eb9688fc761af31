#include "passes/adapt/size_operands.h"

#include <algorithm>

#include "ops/onnx/accessors.h"
#include "passes/permutation.h"

namespace netlathe::adapt {
namespace {

constexpr size_t kResizeScales = 2;
constexpr size_t kResizeSizes = 3;

/// Whole scales need no nodes that compute sizes.
void spellResize(Workbench& bench, const Node& node, NodeParts& parts, const Dims& result) {
  const Dims& from = *parts.operands[0]->shape();
  Dims sizes;
  std::vector<double> scales;
  for (const int64_t written : node.intsAttribute("axes", axisRange(0, result.size()))) {
    const size_t axis = checkedAxis(written, result.size()).value_or(0);
    sizes.push_back(result[axis]);
    const Dim scale = floorDivide(result[axis], from[axis]);
    if (scale.isNumber() && scale * from[axis] == result[axis]) scales.push_back(static_cast<double>(scale.number()));
  }
  if (scales.size() < sizes.size() || toNumbers(sizes)) {
    parts.operands[kResizeSizes] = bench.sizes(sizes);
    return;
  }
  parts.operands.resize(kResizeSizes);
  parts.operands[kResizeScales] =
      bench.patch().constant(Array::fromDoubles(ElementType::Float32, {std::ssize(scales)}, scales));
}

/// In the operand, or else in the attribute.
void setEntry(Workbench& bench, NodeParts& parts, size_t operand, std::string_view attribute, size_t position,
              int64_t number) {
  if (operand >= parts.operands.size()) {
    std::get<Ints>(std::ranges::find(parts.attributes, attribute, &Attribute::name)->value)[position] = number;
    return;
  }
  Value*& list = parts.operands[operand];
  std::optional<Ints> numbers = list->ints();
  if (!numbers || position >= numbers->size()) return;
  (*numbers)[position] = std::min(number, integerRange(list->element()).max);
  list = bench.patch().constant(Array::fromInts(list->element(), {std::ssize(*numbers)}, *numbers));
}

void setMaskBit(const Node& node, NodeParts& parts, std::string_view mask, size_t axis) {
  const auto found = std::ranges::find(parts.attributes, mask, &Attribute::name);
  const int64_t before = found == parts.attributes.end() ? node.intAttribute(mask, 0) : *found->as<int64_t>();
  parts.attributes = withAttribute(parts.attributes, mask, before | (int64_t{1} << axis));
}

}  // namespace

bool spellsResultSizes(const Node& node) {
  if (node.is("Resize")) return node.input(kResizeSizes) && !node.attribute("keep_aspect_ratio_policy");
  return node.isAnyOf("Expand AffineGrid BROADCAST_TO TRANSPOSE_CONV RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR");
}

size_t dataOperandOf(const Node& node) { return node.is("TRANSPOSE_CONV") ? 2 : 0; }

void spellResultSizes(Workbench& bench, const Node& node, NodeParts& parts, const Dims& result) {
  if (node.is("Resize")) return spellResize(bench, node, parts, result);
  Dims sizes = result;
  if (node.is("Expand")) {
    const Dims& from = *parts.operands[0]->shape();
    for (size_t back = 1; back <= std::min(from.size(), sizes.size()); ++back) {
      Dim& size = sizes[sizes.size() - back];
      if (size == from[from.size() - back]) size = 1;
    }
  } else if (node.is("AffineGrid")) {
    sizes.pop_back();
    sizes.insert(sizes.begin() + 1, 1);
  } else if (node.isAnyOf("RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR")) {
    sizes = {result[1], result[2]};
  }
  Value*& operand = parts.operands[node.is("TRANSPOSE_CONV") ? 0 : 1];
  if (operand->contents != sizes) operand = bench.sizes(sizes);
}

void sliceToTheEnd(Workbench& bench, const Node& node, NodeParts& parts, size_t axis, bool fromStart) {
  if (node.is("SLICE")) {
    setEntry(bench, parts, 2, {}, axis, -1);
  } else if (node.is("STRIDED_SLICE")) {
    setMaskBit(node, parts, "end_mask", axis);
    if (fromStart) setMaskBit(node, parts, "begin_mask", axis);
  } else if (node.is("Slice")) {
    const size_t rank = *node.input(0)->rank();
    Ints axes = onnx::intsArgument(node, "axes", 3).value_or(Ints{});
    if (axes.empty()) axes = axisRange(0, onnx::slicedAxes(node)->size());
    for (size_t position = 0; position < axes.size(); ++position) {
      if (checkedAxis(axes[position], rank) != axis) continue;
      if (fromStart) setEntry(bench, parts, 1, "starts", position, 0);
      setEntry(bench, parts, 2, "ends", position, INT64_MAX);
    }
  }
}

}  // namespace netlathe::adapt
