#include "passes/onnx/build.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace netlathe::onnx {
namespace {

/// An operator whose integers moved from the attribute `name` to operand 1 in version `movedIn`.
Node* withIntsArgument(Patch& patch, std::string_view type, Value* x, std::string_view name, int movedIn,
                       const Ints& numbers, size_t outputCount = 1, Attributes attributes = {}) {
  if (!x) return nullptr;
  if (patch.versionOf(type) >= movedIn)
    return patch.node(type, {x, patch.ints(numbers)}, outputCount, std::move(attributes));
  return patch.node(type, {x}, outputCount, withAttribute(std::move(attributes), name, numbers));
}

/// The axes of `longer` that hold a 1 and leave `shorter` when they are dropped.
std::optional<Ints> extraUnitAxes(const Dims& longer, const Dims& shorter) {
  Ints axes;
  size_t matched = 0;
  for (size_t axis = 0; axis < longer.size(); ++axis) {
    if (matched < shorter.size() && longer[axis] == shorter[matched]) {
      ++matched;
    } else if (longer[axis] == 1) {
      axes.push_back(static_cast<int64_t>(axis));
    } else {
      return std::nullopt;
    }
  }
  return matched == shorter.size() ? std::optional(axes) : std::nullopt;
}

Value* flattenTo(Patch& patch, Value* x, const Dims& to) {
  const std::span<const Dim> from = *x->shape();
  for (size_t axis = 0; to.size() == 2 && axis <= from.size(); ++axis) {
    if (product(from.first(axis)) == to[0] && product(from.subspan(axis)) == to[1]) {
      return patch.op("Flatten", {x}, {{"axis", static_cast<int64_t>(axis)}});
    }
  }
  return nullptr;
}

/// Takes the longest run that one source has from the front of `sizes`.
Value* leadingSizes(Patch& patch, std::span<const Dim>& sizes, std::span<Value* const> sources) {
  Value* best = nullptr;
  std::span<const Dim> run;
  for (Value* source : sources) {
    if (!source || !source->shape()) continue;
    for (size_t start = 0; start < source->shape()->size(); ++start) {
      const auto rest = std::span(*source->shape()).subspan(start);
      const auto length = static_cast<size_t>(std::ranges::mismatch(sizes, rest).in1 - sizes.begin());
      if (length <= run.size()) continue;
      best = source;
      run = rest.first(length);
    }
  }
  if (!best) return nullptr;
  sizes = sizes.subspan(run.size());
  if (run.size() == best->shape()->size()) return patch.op("Shape", {best});
  const int64_t start = run.data() - best->shape()->data();
  const int64_t end = start + static_cast<int64_t>(run.size());
  if (patch.versionOf("Shape") >= 15) return patch.op("Shape", {best}, {{"start", start}, {"end", end}});
  Ints axes(run.size());
  std::iota(axes.begin(), axes.end(), start);
  return patch.op("Gather", {patch.op("Shape", {best}), patch.ints(axes)});
}

}  // namespace

Value* unsqueeze(Patch& patch, Value* x, const Ints& axes) {
  return !x || axes.empty() ? x : withIntsArgument(patch, "Unsqueeze", x, "axes", 13, axes)->output();
}

Value* squeeze(Patch& patch, Value* x, const Ints& axes) {
  return !x || axes.empty() ? x : withIntsArgument(patch, "Squeeze", x, "axes", 13, axes)->output();
}

Value* transpose(Patch& patch, Value* x, const Ints& permutation) {
  return !x || std::ranges::is_sorted(permutation) ? x : patch.op("Transpose", {x}, {{"perm", permutation}});
}

Value* concat(Patch& patch, Values parts, int64_t axis) {
  if (parts.empty() || std::ranges::find(parts, nullptr) != parts.end()) return nullptr;
  return parts.size() == 1 ? parts[0] : patch.op("Concat", std::move(parts), {{"axis", axis}});
}

Node* split(Patch& patch, Value* x, int64_t axis, const Ints& sizes) {
  return withIntsArgument(patch, "Split", x, "split", 13, sizes, sizes.size(), {{"axis", axis}});
}

Value* reduce(Patch& patch, std::string_view type, Value* x, const Ints& axes, bool keepDims) {
  if (!x || axes.empty()) return nullptr;
  const int movedIn = type == "ReduceSum" ? 13 : 18;
  return withIntsArgument(patch, type, x, "axes", movedIn, axes, 1, {{"keepdims", int64_t{keepDims}}})->output();
}

Value* padLike(Patch& patch, const Node& original, Value* x, const Ints& amounts) {
  if (!x) return nullptr;
  if (original.version() < 11)
    return patch.rebuild(original, {x}, withAttribute(original.attributes, "pads", amounts))->output();
  return patch.rebuild(original, {x, patch.ints(amounts), original.input(2)})->output();
}

Value* gatherLike(Patch& patch, const Node& original, Value* x, const Ints& indices) {
  Value* constant = patch.constant(Array::fromInts(ElementType::Int64, original.input(1)->tensor->dims, indices));
  return patch.rebuild(original, {x, constant})->output();
}

Value* slice(Patch& patch, Value* x, std::span<const ConstantSlice> slices) {
  if (!x || slices.empty()) return x;
  const auto column = [slices](int64_t ConstantSlice::* field) {
    Ints numbers;
    for (const ConstantSlice& each : slices) numbers.push_back(each.*field);
    return numbers;
  };
  const Ints starts = column(&ConstantSlice::start);
  const Ints ends = column(&ConstantSlice::end);
  const Ints axes = column(&ConstantSlice::axis);
  const Ints steps = column(&ConstantSlice::step);
  if (patch.versionOf("Slice") >= 10) {
    return patch.op("Slice", {x, patch.ints(starts), patch.ints(ends), patch.ints(axes), patch.ints(steps)});
  }
  if (steps != Ints(steps.size(), 1)) return nullptr;
  return patch.op("Slice", {x}, {{"starts", starts}, {"ends", ends}, {"axes", axes}});
}

std::optional<Ints> reshapeTarget(const Dims* from, const Dims& to, const std::vector<bool>& nonzero) {
  Ints target;
  bool restMayBeZero = false;
  for (size_t axis = 0; axis < to.size(); ++axis) {
    if (to[axis].isNumber() && to[axis].number() > 0) {
      target.push_back(to[axis].number());
    } else if (from && axis < from->size() && (*from)[axis] == to[axis]) {
      target.push_back(0);
      restMayBeZero = restMayBeZero || !((axis < nonzero.size() && nonzero[axis]) || provablyAtMost(1, to[axis]));
    } else {
      target.push_back(-1);
    }
  }
  const auto inferred = std::ranges::count(target, -1);
  return inferred == 0 || (inferred == 1 && !restMayBeZero) ? std::optional(target) : std::nullopt;
}

Value* reshape(Patch& patch, Value* x, const Dims& to) {
  if (!x) return nullptr;
  const Dims* from = x->shape();
  if (from && *from == to) return x;
  // OpenCV refuses an Unsqueeze of several axes.
  if (const auto axes = from ? extraUnitAxes(to, *from) : std::nullopt; axes && axes->size() == 1) {
    return unsqueeze(patch, x, *axes);
  }
  if (const auto axes = from ? extraUnitAxes(*from, to) : std::nullopt) return squeeze(patch, x, *axes);
  if (const auto target = reshapeTarget(from, to)) return patch.op("Reshape", {x, patch.ints(*target)});
  return from ? flattenTo(patch, x, to) : nullptr;
}

Value* unsqueezeTo(Patch& patch, Value* x, const Dims& to) {
  const auto axes = x->shape() ? extraUnitAxes(to, *x->shape()) : std::nullopt;
  if (!axes) return nullptr;
  for (const int64_t axis : *axes) x = unsqueeze(patch, x, {axis});
  return x;
}

Value* sizesOf(Patch& patch, const Dims& sizes, std::span<Value* const> sources) {
  if (const auto numbers = toNumbers(sizes)) return patch.ints(*numbers);
  for (Value* source : sources) {
    if (source && source->shape() && *source->shape() == sizes) return patch.op("Shape", {source});
  }
  Values parts;
  for (std::span<const Dim> rest = sizes; !rest.empty();) {
    const auto count = static_cast<size_t>(std::ranges::find_if_not(rest, &Dim::isNumber) - rest.begin());
    parts.push_back(count > 0 ? patch.ints(*toNumbers(rest.first(count))) : leadingSizes(patch, rest, sources));
    if (!parts.back()) return nullptr;
    rest = rest.subspan(count);
  }
  return concat(patch, std::move(parts), 0);
}

Value* filled(Patch& patch, const Array& scalar, Value* sizes) {
  if (!sizes) return nullptr;
  if (patch.versionOf("ConstantOfShape") == 0) return patch.op("Expand", {patch.constant(scalar), sizes});
  return patch.op("ConstantOfShape", {sizes}, {{"value", makeTensor(scalar.reshaped({1}))}});
}

}  // namespace netlathe::onnx
