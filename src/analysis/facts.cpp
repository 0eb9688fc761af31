#include "analysis/facts.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "ir/type_lattice.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

static_assert(kFirstElementSlot >= kMaxRank && kFirstSharedSlot >= kFirstElementSlot + kMaxContents);

/// The number of elements, for a value whose contents are followed.
std::optional<size_t> followedCount(const Type& type) {
  if (!type.isTensor() || !type.shape || (!isInteger(type.element) && type.element != ElementType::Bool))
    return std::nullopt;
  const Dim count = std::ranges::all_of(*type.shape, &Dim::isNumber) ? product(*type.shape) : Dim::unknown();
  if (!count.isNumber() || count.number() > kMaxContents) return std::nullopt;
  return static_cast<size_t>(count.number());
}

/// Whether computing `element` in that type cannot have wrapped around.
bool fitsWithoutWrapping(Dim element, ElementType type) {
  if (element.isUnknown()) return false;
  const IntegerRange range = integerRange(type);
  const Interval bounds = element.bounds();
  const bool isBounded = bounds.min != Interval{}.min && bounds.max != Interval{}.max;
  const bool isExact = isBounded || element.isNumber() || SymbolTable::ownerOf(element);
  if (isExact && bounds.min >= range.min && bounds.max <= range.max) return true;
  if (element.dependsOnData() || (type != ElementType::Int32 && type != ElementType::Int64)) return false;
  // Sums and products of sizes count things that exist, so they are taken to fit. A hash of sizes, which wraps on
  // purpose, shows itself by overflowing at ordinary ones.
  static constexpr int64_t kOrdinarySize = 1024;
  const std::optional<int64_t> ordinary = substitute(element, [](Dim) { return std::optional(kOrdinarySize); });
  return ordinary && *ordinary >= range.min && *ordinary <= range.max;
}

/// Once the allowance is used up, an ordinary tensor still keeps its rank.
bool needsTooManySymbols(const Model& model, const Dims& sizes) {
  constexpr int kOrdinaryRank = 6;
  return model.symbols().isExhausted() && std::ranges::count_if(sizes, &Dim::isUnknown) > kOrdinaryRank;
}

}  // namespace

void assignType(Model& model, Value& value, Type type) {
  if (type.shape && (type.shape->size() > kMaxRank || needsTooManySymbols(model, *type.shape))) type.shape.reset();
  if (type.shape) {
    uint32_t axis = 0;
    for (Dim& size : *type.shape) {
      if (size.isUnknown() || size.bounds().max < 0)
        size = model.symbols().dataSymbol(value.number(), axis, kSizeBounds);
      ++axis;
    }
  }
  value.type = std::move(type);
  value.contents.reset();
}

void assignContents(Model& model, Value& value, Dims contents) {
  if (followedCount(value.type) != contents.size()) return;
  if (model.symbols().isExhausted() && !std::ranges::all_of(contents, &Dim::isNumber)) return;
  const IntegerRange range = integerRange(value.element());
  uint32_t slot = kFirstElementSlot;
  for (Dim& element : contents) {
    if (!fitsWithoutWrapping(element, value.element())) {
      element = model.symbols().dataSymbol(value.number(), slot, {range.min, range.max});
    }
    ++slot;
  }
  value.contents = std::move(contents);
}

void completeContents(Model& model, Value& value) {
  if (value.contents) return;
  if (const std::optional<size_t> count = followedCount(value.type))
    assignContents(model, value, Dims(*count, Dim::unknown()));
}

void learnFromBroadcast(const Node& node) {
  const Dims* first = node.input(0) ? node.input(0)->shape() : nullptr;
  if (!first) return;
  bool learned = false;
  for (const Value* operand : node.inputs().subspan(1)) {
    const Dims* other = operand ? operand->shape() : nullptr;
    for (size_t back = 1; other && back <= std::min(first->size(), other->size()); ++back) {
      learned =
          SymbolTable::requireBroadcast((*first)[first->size() - back], (*other)[other->size() - back]) || learned;
    }
  }
  if (!learned) return;
  for (Value* operand : node.inputs()) {
    if (operand && operand->type.shape)
      std::ranges::transform(*operand->type.shape, operand->type.shape->begin(), rebuilt);
  }
}

Dim visibleFrom(const Model& model, const Graph* graph, Dim dim) {
  if (!dim.dependsOnData()) return dim;
  const bool isVisible = std::ranges::all_of(symbolsOf(dim), [&](Dim symbol) {
    const std::optional<uint32_t> owner = SymbolTable::ownerOf(symbol);
    const Graph* home = owner ? model.value(ValueId{*owner})->graph() : nullptr;
    return !owner || home == model.mainGraph() || (home && graph->isWithin(home));
  });
  return isVisible ? dim : Dim::unknown();
}

Type visibleFrom(const Model& model, const Graph* graph, Type type) {
  if (type.shape) {
    for (Dim& size : *type.shape) size = visibleFrom(model, graph, size);
  }
  if (type.inner) type.inner = std::make_shared<const Type>(visibleFrom(model, graph, *type.inner));
  return type;
}

Type declaredElements(const Declaration* declaration) {
  return declaration && declaration->type ? withoutSizes(typeOf(*declaration->type)) : Type{};
}

}  // namespace netlathe
