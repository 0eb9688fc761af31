#include <algorithm>

#include "edit/ties.h"
#include "ir/clash.h"
#include "ops/tflite/dialect.h"
#include "ops/tflite/shapes.h"

namespace netlathe {
namespace {

using clash::differ;
using clash::leavesRemainder;
using clash::rank;
using clash::size;

/// The size of operand `data` along the axis that operand `index` names.
Dim sizeAlongOperand(const Node& node, size_t data, size_t index) {
  const Ints axes = tflite::smallInts(node.input(index)).value_or(Ints{});
  return axes.size() == 1 ? size(node, data, axes[0]) : Dim::unknown();
}

bool namesNoAxis(const Node& node) {
  const size_t index = node.is("SPLIT") ? 0 : node.is("SPLIT_V") ? 2 : 1;
  const Dim count = rank(node, size_t{node.is("SPLIT")}) + int{node.is("EXPAND_DIMS")};
  return clash::anyOutside(tflite::smallInts(node.input(index)).value_or(Ints{}), count) ||
         (node.is("REVERSE_V2") && provablyAtMost(count + 1, size(node, 1, 0)));
}

bool outgrowsInput(const Node& node) {
  return node.stringAttribute("padding", "SAME") == "VALID" && std::ranges::any_of(Ints{1, 2}, [&](int64_t axis) {
           const auto window = tflite::windowAxis(node, static_cast<size_t>(axis));
           return window && provablyAtMost(size(node, 0, axis) + 1, window->extent);
         });
}

constexpr Tie kTfliteTies[] = {
    {"ARG_MAX ARG_MIN CUMSUM EXPAND_DIMS REVERSE_V2 SPLIT SPLIT_V", "an axis is out of range", namesNoAxis},
    {"MIRROR_PAD PAD PADV2 SLICE TILE TRANSPOSE", "it needs an entry for each axis",
     [](const Node& node) { return differ(size(node, 1, 0), rank(node, 0)); }},
    {"SLICE", "it reaches beyond them",
     [](const Node& node) {
       return node.input(0)->shape() && tflite::smallInts(node.input(1)) && tflite::smallInts(node.input(2)) &&
              !tflite::slicedSpans(node);
     }},
    {"STRIDED_SLICE", "a stride is 0",
     [](const Node& node) { return std::ranges::count(tflite::smallInts(node.input(3)).value_or(Ints{}), 0) > 0; }},
    {"STRIDED_SLICE", "it has more entries than axes",
     [](const Node& node) {
       const bool addsAxes = node.intAttribute("new_axis_mask", 0) != 0 || node.intAttribute("ellipsis_mask", 0) != 0;
       return !addsAxes && provablyAtMost(rank(node, 0) + 1, size(node, 1, 0));
     }},
    {"STRIDED_SLICE", "the sizes of its result cannot be inferred, and must be stated",
     [](const Node& node) {
       const bool isFixed =
           tflite::smallInts(node.input(1)) && tflite::smallInts(node.input(2)) && tflite::smallInts(node.input(3));
       const Dims* sizes = node.output()->shape();
       const bool isOpen = !sizes || (!sizes->empty() && std::ranges::none_of(*sizes, &Dim::isNumber));
       return isFixed && node.input(0)->type.staticShape() && isOpen;
     }},
    {"BROADCAST_TO", "they do not broadcast to its shape",
     [](const Node& node) { return clash::cannotBroadcast(clash::shape(node, 0), clash::contents(node, 1), true); }},
    {"CONV_2D DEPTHWISE_CONV_2D", "its filter is larger than its input", outgrowsInput},
    {"CONV_2D", "its filters do not divide into its groups",
     [](const Node& node) {
       return provablyAtMost(1, size(node, 1, 3)) &&
              leavesRemainder(size(node, 1, 0), floorDivide(size(node, 0, 3), size(node, 1, 3)));
     }},
    {"FULLY_CONNECTED", "it needs one bias for each row of its weights",
     [](const Node& node) {
       return clash::shape(node, 2) && differ(product(*clash::shape(node, 2)), size(node, 1, 0));
     }},
    {"FULLY_CONNECTED", "the last axis must be as long as a row of its weights",
     [](const Node& node) { return rank(node, 0) == 2 && differ(size(node, 0, 1), size(node, 1, 1)); }},
    {"DEPTH_TO_SPACE SPACE_TO_DEPTH", "they do not divide into its blocks",
     [](const Node& node) {
       const Dim block = node.intAttribute("block_size", 1);
       return node.is("DEPTH_TO_SPACE")
                  ? leavesRemainder(size(node, 0, 3), block * block)
                  : leavesRemainder(size(node, 0, 1), block) || leavesRemainder(size(node, 0, 2), block);
     }},
    {"UNPACK", "it needs a result for each slice",
     [](const Node& node) {
       return clash::lacksAxis(node) || differ(size(node, 0, node.intAttribute("axis", 0)), node.outputs().size());
     }},
    {"SPLIT", "the axis does not divide into its results",
     [](const Node& node) { return leavesRemainder(sizeAlongOperand(node, 1, 0), node.outputs().size()); }},
    {"SPLIT_V", "it needs a size for each result",
     [](const Node& node) { return differ(size(node, 1, 0), node.outputs().size()); }},
    {"SQUEEZE", "an axis is out of range, or longer than 1",
     [](const Node& node) {
       const Ints axes = node.intsAttribute("squeeze_dims");
       return clash::anyOutside(axes, rank(node, 0)) ||
              std::ranges::any_of(axes, [&](int64_t axis) { return differ(size(node, 0, axis), 1); });
     }},
    {"DENSIFY", "it needs a sparse constant",
     [](const Node& node) { return !node.input(0)->tensor || !node.input(0)->tensor->sparse; }},
    {"ASSIGN_VARIABLE HASHTABLE_FIND HASHTABLE_IMPORT HASHTABLE_SIZE READ_VARIABLE", "it needs a handle first",
     [](const Node& node) { return !node.input(0) || node.input(0)->element() != tflite::kResource; }},
    {"CALL_ONCE HASHTABLE VAR_HANDLE", "it has no operands", [](const Node& node) { return !node.inputs().empty(); }},
};

}  // namespace

std::span<const Tie> tfliteTies() { return kTfliteTies; }

}  // namespace netlathe
