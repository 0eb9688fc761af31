// Operators that keep the elements and their order, and change the sizes.

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.h"
#include "base/sort.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/families.h"
#include "ops/onnx/operands.h"
#include "tensor/tensor.h"

namespace netlathe::onnx {
namespace {

/// The size that the factors of `whole` leave after those of `rest`, which divide them exactly.
Dim remainingSize(Dims whole, const Dims& rest) {
  Dim divisor = 1;
  for (const Dim factor : rest) {
    if (factor == Dim(0)) return Dim::unknown();
    const auto same = std::ranges::find(whole, factor);
    if (same == whole.end()) {
      divisor = divisor * factor;
    } else {
      whole.erase(same);
    }
  }
  return floorDivide(product(whole), divisor);
}

std::optional<Dims> reshapeSizes(const Operands& operands) {
  std::optional<Dims> sizes = operands.entries(1);
  if (!sizes) return std::nullopt;
  const std::optional<Dims> from = operands.shape(0);
  const bool zeroCopies = operands.node().intAttribute("allowzero", 0) == 0;
  std::optional<size_t> open;
  for (size_t axis = 0; axis < sizes->size(); ++axis) {
    Dim& size = (*sizes)[axis];
    if (size == Dim(-1)) {
      if (open) return std::nullopt;
      open = axis;
      size = Dim::unknown();
    } else if (size == Dim(0) && zeroCopies) {
      size = from && axis < from->size() ? (*from)[axis] : Dim::unknown();
    } else if (size.bounds().min < 0 && (size.dependsOnData() || size.bounds().max <= 0)) {
      size = Dim::unknown();
    }
  }
  if (open && from) {
    Dims rest = *sizes;
    rest.erase(rest.begin() + static_cast<ptrdiff_t>(*open));
    (*sizes)[*open] = remainingSize(*from, rest);
  }
  return sizes;
}

std::optional<Dims> flattenSizes(const Operands& operands) {
  const int64_t written = operands.node().intAttribute("axis", 1);
  const std::optional<Dims> from = operands.shape(0);
  if (!from) return Dims{written == 0 ? Dim(1) : Dim::unknown(), Dim::unknown()};
  const std::optional<size_t> axis =
      std::cmp_equal(written, from->size()) ? from->size() : checkedAxis(written, from->size());
  if (!axis) return std::nullopt;
  return Dims{product(std::span(*from).first(*axis)), product(std::span(*from).subspan(*axis))};
}

std::optional<Dims> squeezeSizes(const Operands& operands) {
  std::optional<Dims> from = operands.shape(0);
  const std::optional<Dims> written = operands.argument("axes", 1);
  if (!from || !written || written->size() > from->size()) return std::nullopt;
  if (written->empty()) {
    const auto mayBeOne = [](Dim size) { return !provablyDifferent(size, 1); };
    // Given an empty list, ONNX squeezes nothing and ONNX Runtime everything.
    if (!operands.has(1) && !operands.node().attribute("axes")) std::erase(*from, Dim(1));
    return std::ranges::any_of(*from, mayBeOne) ? std::nullopt : from;
  }
  const std::optional<Ints> numbers = toNumbers(*written);
  const auto axes = numbers ? distinctAxes(*numbers, from->size()) : std::nullopt;
  if (!axes) return std::nullopt;
  Dims sizes;
  for (size_t axis = 0; axis < from->size(); ++axis) {
    if (std::ranges::find(*axes, axis) == axes->end()) {
      sizes.push_back((*from)[axis]);
    } else if (provablyDifferent((*from)[axis], 1)) {
      return std::nullopt;
    }
  }
  return sizes;
}

std::optional<Dims> unsqueezeSizes(const Operands& operands) {
  std::optional<Dims> sizes = operands.shape(0);
  const std::optional<Ints> written = operands.numbers("axes", 1);
  if (!sizes || !written || written->size() > kMaxRank) return std::nullopt;
  auto axes = distinctAxes(*written, sizes->size() + written->size());
  if (!axes) return std::nullopt;
  sortStably(*axes);
  for (const size_t axis : *axes) sizes->insert(sizes->begin() + static_cast<ptrdiff_t>(axis), 1);
  return sizes;
}

void keepContents(InferContext& context) {
  if (const Dims* contents = context.contents(0)) context.setContents(0, *contents);
}

/// A -1 follows from the other sizes only if none of them is 0.
void requireNonzeroBesideInferred(InferContext& context) {
  const Dims* target = context.node().op().type == "Reshape" ? context.contents(1) : nullptr;
  const Dims* from = context.shape(0);
  if (!target || !from || std::ranges::find(*target, Dim(-1)) == target->end()) return;
  const bool zeroCopies = context.node().intAttribute("allowzero", 0) == 0;
  for (size_t axis = 0; axis < std::min(target->size(), from->size()); ++axis) {
    const Dim entry = (*target)[axis];
    if (entry == (*from)[axis] || (zeroCopies && entry == Dim(0))) context.requireAtLeast((*from)[axis], 1);
  }
}

/// A size on both sides cancels only if it is not 0.
void requireEqualCounts(InferContext& context) {
  const Dims* to = context.node().output() ? context.node().output()->shape() : nullptr;
  if (context.node().op().type != "Reshape" || !context.shape(0) || !to) return;
  Dims before = *context.shape(0);
  Dims after;
  for (const Dim size : *to) {
    const auto same = std::ranges::find(before, size);
    if (same != before.end() && size.bounds().min > 0) {
      before.erase(same);
    } else {
      after.push_back(size);
    }
  }
  context.requireEqual(product(before), product(after));
}

void inferIdentity(InferContext& context) {
  context.setType(0, context.input(0)->type);
  keepContents(context);
}

void evaluateIdentity(EvalContext& context) { context.setDatum(0, *context.datum(0)); }

template <SizeRule kSizes>
constexpr OpDef reshaping(std::string_view name) {
  return {
      .name = name,
      .traits = kPure | kMovesData | kReshapes,
      .infer =
          [](InferContext& context) {
            context.setTensor(0, context.element(0), kSizes(Operands(context.node())));
            requireNonzeroBesideInferred(context);
            requireEqualCounts(context);
            keepContents(context);
          },
      .evaluate =
          [](EvalContext& context) {
            const Array& data = context.input(0);
            Ints dims = reserveSizes(context, kSizes(Operands(context)));
            if (checkedCount(dims) != checkedCount(data.dims())) decline("the number of elements would change");
            context.setOutput(0, data.reshaped(std::move(dims)));
          },
      .recipe = [](const Node& node) -> TensorRef {
        const Tensor* data = node.input(0)->constant();
        const std::optional<Dims> sizes = kSizes(Operands(node));
        std::optional<Ints> dims = sizes ? toNumbers(*sizes) : std::nullopt;
        return data && dims && checkedCount(*dims) == data->count() ? reshapedTensor(*data, std::move(*dims)) : nullptr;
      },
  };
}

constexpr std::array kReshapeOps{
    OpDef{.name = "Identity",
          .traits = kPure | kMovesData | kReshapes,
          .infer = inferIdentity,
          .evaluate = evaluateIdentity,
          .recipe = [](const Node& node) { return node.input(0)->constant() ? node.input(0)->tensor : nullptr; }},
    reshaping<reshapeSizes>("Reshape"),
    clash::checkedBy(clash::inFlatten, reshaping<flattenSizes>("Flatten")),
    clash::checkedBy(clash::inSqueeze, reshaping<squeezeSizes>("Squeeze")),
    clash::checkedBy(clash::inUnsqueeze, reshaping<unsqueezeSizes>("Unsqueeze")),
};

}  // namespace

OpDefs reshapeOps() { return kReshapeOps; }

}  // namespace netlathe::onnx
