#include "ops/tflite/shapes.h"

#include <algorithm>
#include <utility>

#include "base/sort.h"

namespace netlathe::tflite {
namespace {

void setReshaped(InferContext& context, Dims sizes) {
  setSizes(context, std::move(sizes));
  if (const Dims* contents = plainContents(context.input(0))) context.setContents(0, *contents);
}

void joinContents(InferContext& context) {
  Dims joined;
  for (const Value* operand : context.node().inputs()) {
    const Dims* contents = plainContents(operand);
    if (!contents || std::cmp_greater(joined.size(), kMaxContents)) return;
    joined.insert(joined.end(), contents->begin(), contents->end());
  }
  context.setContents(0, std::move(joined));
}

/// A bound of a STRIDED_SLICE counts from the end if it is negative.
Dim clampedBound(int64_t bound, Dim size) { return bound < 0 ? maximum(size + bound, 0) : minimum(bound, size); }

void broadcastInto(Dims& sizes, std::span<const Dim> other) {
  if (other.size() > sizes.size()) sizes.insert(sizes.begin(), other.size() - sizes.size(), 1);
  for (size_t back = 1; back <= other.size(); ++back) {
    sizes[sizes.size() - back] = broadcast(sizes[sizes.size() - back], other[other.size() - back]);
  }
}

}  // namespace

void setSizes(InferContext& context, std::optional<Dims> sizes, size_t operand, size_t result) {
  Type type = Type::tensor(context.element(operand), std::move(sizes));
  type.quantization = context.input(operand)->type.quantization;
  context.setType(result, std::move(type));
}

const Dims* plainContents(const Value* value) {
  return value && value->contents && !value->type.quantization ? &*value->contents : nullptr;
}

std::optional<Ints> smallInts(const Value* value) {
  return plainContents(value) ? toNumbers(*value->contents) : std::nullopt;
}

std::optional<WindowAxis> windowAxis(const Node& node, size_t axis) {
  const bool isHeight = axis == 1;
  int64_t size = node.intAttribute(isHeight ? "filter_height" : "filter_width", 0);
  if (const Value* filter = node.input(1))
    size = filter->rank() == 4 ? (*filter->shape())[axis].asNumber().value_or(0) : 0;
  const int64_t stride = node.intAttribute(isHeight ? "stride_h" : "stride_w", 0);
  const int64_t dilation = node.intAttribute(isHeight ? "dilation_h_factor" : "dilation_w_factor", 1);
  if (std::min({size, stride, dilation}) < 1 || std::max({size, stride, dilation}) > INT32_MAX) return std::nullopt;
  return WindowAxis{stride, ((size - 1) * dilation) + 1};
}

std::optional<Ints> permutationOperand(const Node& node) {
  std::optional<Ints> permutation = smallInts(node.input(1));
  if (!permutation || node.input(0)->rank() != permutation->size()) return std::nullopt;
  uint64_t seen = 0;
  for (int64_t& axis : *permutation) {
    const auto checked = checkedAxis(axis, permutation->size());
    if (!checked || ((seen >> *checked) & 1) != 0) return std::nullopt;
    seen |= uint64_t{1} << *checked;
    axis = static_cast<int64_t>(*checked);
  }
  return permutation;
}

std::optional<Ints> paddingOperand(const Node& node) {
  std::optional<Ints> amounts = smallInts(node.input(1));
  const auto rank = node.input(0)->rank();
  const bool fits = amounts && rank && amounts->size() == 2 * *rank &&
                    std::ranges::all_of(*amounts, [](int64_t amount) { return amount >= 0; });
  return fits ? amounts : std::nullopt;
}

std::optional<Ints> reducedAxes(const Node& node) {
  std::optional<Ints> axes = smallInts(node.input(1));
  const auto rank = node.input(0)->rank();
  if (!axes || !rank) return std::nullopt;
  for (int64_t& axis : *axes) {
    const auto checked = checkedAxis(axis, *rank);
    if (!checked) return std::nullopt;
    axis = static_cast<int64_t>(*checked);
  }
  sortStably(*axes);
  axes->erase(std::ranges::unique(*axes).begin(), axes->end());
  return axes;
}

std::optional<std::vector<AxisSpan>> slicedSpans(const Node& node) {
  const Dims* shape = node.input(0)->shape();
  const auto begin = smallInts(node.input(1));
  const auto end = smallInts(node.input(2));
  if (!shape || !begin || !end || begin->size() != shape->size() || end->size() != shape->size()) return std::nullopt;
  const bool isStrided = node.input(3) != nullptr;
  const auto isSet = [&node](std::string_view option) { return node.intAttribute(option, 0) != 0; };
  if (isStrided && (smallInts(node.input(3)) != Ints(shape->size(), 1) || isSet("ellipsis_mask") ||
                    isSet("new_axis_mask") || isSet("offset"))) {
    return std::nullopt;
  }
  std::vector<AxisSpan> spans;
  for (size_t axis = 0; axis < shape->size(); ++axis) {
    const Dim size = (*shape)[axis];
    const auto isIn = [&](std::string_view mask) {
      return ((static_cast<uint64_t>(node.intAttribute(mask, 0)) >> axis) & 1) != 0;
    };
    AxisSpan span{(*begin)[axis], (*end)[axis] == -1 ? size - (*begin)[axis] : Dim((*end)[axis])};
    if (isStrided) {
      span = {isIn("begin_mask") ? Dim(0) : clampedBound((*begin)[axis], size), 1, isIn("shrink_axis_mask")};
      const Dim last = isIn("end_mask") ? size : clampedBound((*end)[axis], size);
      if (!span.isDropped) span.count = maximum(last - span.first, 0);
    }
    if (provablyAtMost(minimum(span.first, span.count), -1) || provablyAtMost(size + 1, span.first + span.count)) {
      return std::nullopt;
    }
    spans.push_back(span);
  }
  return spans;
}

void inferSameShape(InferContext& context) { setSizes(context, context.input(0)->type.shape); }

void inferBroadcast(InferContext& context) {
  Dims sizes;
  for (const Value* operand : context.node().inputs()) {
    if (!operand->shape()) return;
    broadcastInto(sizes, *operand->shape());
  }
  setSizes(context, std::move(sizes));
}

void inferReshape(InferContext& context) {
  const Value* target = context.input(1);
  Dims sizes = toDims(context.node().intsAttribute("new_shape"));
  if (target) {
    // Runtimes ignore an operand that is not a vector of i32.
    if (target->rank() != 1 || target->element() != ElementType::Int32 || !plainContents(target)) return;
    sizes = *target->contents;
  } else if (sizes.empty() || sizes == Dims{0}) {
    return;
  }
  for (Dim& size : sizes) {
    if (size != -1 && !provablyAtMost(0, size)) size = Dim::unknown();
  }
  if (const auto open = std::ranges::find(sizes, Dim(-1)); open != sizes.end()) {
    *open = 1;
    const Dim others = product(sizes);
    *open = context.shape(0) && others != 0 ? floorDivide(product(*context.shape(0)), others) : Dim::unknown();
  }
  setReshaped(context, std::move(sizes));
}

void inferSqueeze(InferContext& context) {
  if (!context.shape(0)) return;
  const Dims& from = *context.shape(0);
  const Ints axes = context.node().intsAttribute("squeeze_dims");
  Dims sizes;
  for (size_t axis = 0; axis < from.size(); ++axis) {
    if (axes.empty() && isEqual(from[axis], 1) == Answer::Unknown) return;
    const auto isNamed = [&](int64_t named) { return checkedAxis(named, from.size()) == axis; };
    if (axes.empty() ? from[axis] != 1 : std::ranges::none_of(axes, isNamed)) sizes.push_back(from[axis]);
  }
  setReshaped(context, std::move(sizes));
}

void inferExpandDims(InferContext& context) {
  const auto given = smallInts(context.input(1));
  if (!context.shape(0) || !given || given->size() != 1) return;
  Dims sizes = *context.shape(0);
  const auto axis = checkedAxis(given->front(), sizes.size() + 1);
  if (!axis) return;
  sizes.insert(sizes.begin() + static_cast<std::ptrdiff_t>(*axis), 1);
  setReshaped(context, std::move(sizes));
}

void inferTranspose(InferContext& context) {
  const auto permutation = permutationOperand(context.node());
  if (!permutation) return;
  Dims sizes;
  for (const int64_t axis : *permutation) sizes.push_back((*context.shape(0))[static_cast<size_t>(axis)]);
  setSizes(context, std::move(sizes));
}

void inferPad(InferContext& context) {
  const auto amounts = paddingOperand(context.node());
  if (!amounts) return;
  Dims sizes = *context.shape(0);
  for (size_t at = 0; at < amounts->size(); ++at) sizes[at / 2] = sizes[at / 2] + (*amounts)[at];
  setSizes(context, std::move(sizes));
}

void inferConcatenation(InferContext& context) {
  if (!context.shape(0)) return;
  Dims sizes = *context.shape(0);
  const auto axis = checkedAxis(context.node().intAttribute("axis", 0), sizes.size());
  if (!axis) return;
  for (const Value* operand : context.node().inputs().subspan(1)) {
    if (operand->rank() != sizes.size()) return;
    sizes[*axis] = sizes[*axis] + (*operand->shape())[*axis];
  }
  setSizes(context, std::move(sizes));
  if (axis == 0) joinContents(context);
}

void inferPack(InferContext& context) {
  if (!context.shape(0)) return;
  Dims sizes = *context.shape(0);
  const auto axis = checkedAxis(context.node().intAttribute("axis", 0), sizes.size() + 1);
  if (!axis) return;
  sizes.insert(sizes.begin() + static_cast<std::ptrdiff_t>(*axis), context.node().inputs().size());
  setSizes(context, std::move(sizes));
  if (axis == 0) joinContents(context);
}

void inferSlice(InferContext& context) {
  const auto spans = slicedSpans(context.node());
  if (!spans) return;
  Dims sizes;
  for (const AxisSpan& span : *spans) {
    if (!span.isDropped) sizes.push_back(span.count);
  }
  setSizes(context, std::move(sizes));
  const Dims* contents = plainContents(context.input(0));
  if (!contents || spans->size() != 1 || !spans->front().first.isNumber() || !spans->front().count.isNumber()) return;
  const auto first = contents->begin() + static_cast<std::ptrdiff_t>(spans->front().first.number());
  context.setContents(0, Dims(first, first + static_cast<std::ptrdiff_t>(spans->front().count.number())));
}

void inferShape(InferContext& context) {
  if (!context.shape(0)) return;
  context.setTensor(0, ElementType::Int32, Dims{context.shape(0)->size()});
  context.setContents(0, *context.shape(0));
}

void inferReduction(InferContext& context) {
  const auto axes = reducedAxes(context.node());
  if (!axes) return;
  Dims sizes;
  for (size_t axis = 0; axis < context.shape(0)->size(); ++axis) {
    if (!std::ranges::binary_search(*axes, static_cast<int64_t>(axis))) {
      sizes.push_back((*context.shape(0))[axis]);
    } else if (context.node().intAttribute("keep_dims", 0) != 0) {
      sizes.emplace_back(1);
    }
  }
  setSizes(context, std::move(sizes));
}

void inferWindow(InferContext& context) {
  const Node& node = context.node();
  if (node.input(0)->rank() != 4) return;
  Dims sizes = *context.shape(0);
  const bool isSame = node.stringAttribute("padding", "SAME") == "SAME";
  for (size_t axis = 1; axis <= 2; ++axis) {
    const auto window = windowAxis(node, axis);
    if (!window) return;
    sizes[axis] = ceilDivide(sizes[axis] - (isSame ? 0 : window->extent - 1), window->stride);
  }
  if (const Dims* filter = context.shape(1)) sizes[3] = (*filter)[node.op().type == "CONV_2D" ? 0 : 3];
  setSizes(context, std::move(sizes));
}

void inferResize(InferContext& context) {
  const Dims* target = plainContents(context.input(1));
  if (context.input(0)->rank() != 4 || !target || target->size() != 2) return;
  setSizes(context, Dims{context.shape(0)->front(), (*target)[0], (*target)[1], context.shape(0)->back()});
}

void inferFullyConnected(InferContext& context) {
  if (!context.shape(0) || context.shape(0)->empty() || context.input(1)->rank() != 2) return;
  const Dims& weights = *context.shape(1);
  if (!provablyAtMost(1, weights[1])) return;
  Dims sizes = *context.shape(0);
  if (context.node().intAttribute("keep_num_dims", 0) == 0) sizes = {floorDivide(product(sizes), weights[1]), 1};
  sizes.back() = weights[0];
  setSizes(context, std::move(sizes));
}

void inferMatrixProduct(InferContext& context) {
  if (context.input(0)->rank() < 2 || context.input(1)->rank() < 2) return;
  const std::span<const Dim> left = *context.shape(0);
  const std::span<const Dim> right = *context.shape(1);
  Dims sizes(left.begin(), left.end() - 2);
  broadcastInto(sizes, right.first(right.size() - 2));
  sizes.push_back(left.last(2)[context.node().intAttribute("adj_x", 0) != 0 ? 1 : 0]);
  sizes.push_back(right.last(2)[context.node().intAttribute("adj_y", 0) != 0 ? 0 : 1]);
  setSizes(context, std::move(sizes));
}

}  // namespace netlathe::tflite
