#include "memory/sizes.h"

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "formats/outline/labels.h"
#include "ir/traversal.h"
#include "memory/block.h"
#include "ops/tflite/dialect.h"
#include "symbolic/interval.h"
#include "symbolic/polynomial.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

/// Stands for an open size where only the order of operators is at stake.
constexpr int64_t kGuessedSize = 64;

using SymbolRanges = std::function<Interval(Dim symbol)>;

Interval rangeUnder(Dim dim, const SymbolRanges& ranges);

Interval atomRangeUnder(const Atom& atom, const SymbolRanges& ranges) {
  if (isSymbol(atom)) return ranges(atom.alone);
  Interval range = rangeUnder(atom.operands[0], ranges);
  for (const Dim operand : std::span(atom.operands).subspan(1)) {
    const Interval next = rangeUnder(operand, ranges);
    if (atom.kind != AtomKind::FloorDivide) {
      range.min = atom.kind == AtomKind::Maximum ? std::max(range.min, next.min) : std::min(range.min, next.min);
      range.max = atom.kind == AtomKind::Minimum ? std::min(range.max, next.max) : std::max(range.max, next.max);
    } else if (next.min < 0 || next.max < 1) {
      range = {};
    } else {
      const Interval bySmallest = floorQuotient(range, std::max<int64_t>(next.min, 1));
      const Interval byLargest = floorQuotient(range, next.max);
      range = {std::min(bySmallest.min, byLargest.min), std::max(bySmallest.max, byLargest.max)};
    }
  }
  return intersect(range, atom.bounds);
}

/// Putting in each symbol's largest value would not do: a size may shrink as a symbol grows.
Interval rangeUnder(Dim dim, const SymbolRanges& ranges) {
  Interval sum{constantOf(dim), constantOf(dim)};
  for (const Term& term : termsOf(dim)) {
    Interval part{term.coefficient, term.coefficient};
    for (const Atom* factor : term.factors) part = part * atomRangeUnder(*factor, ranges);
    sum = sum + part;
  }
  return intersect(sum, dim.bounds());
}

std::string firstFew(const Strings& parts, std::string_view separator) {
  constexpr size_t kListed = 8;
  const std::string text = join(std::span(parts).first(std::min(parts.size(), kListed)), separator);
  return parts.size() > kListed ? cat(text, " (and ", parts.size() - kListed, " more)") : text;
}

Strings boundOptions(const Strings& names, std::string_view placeholder) {
  Strings options;
  for (const std::string& name : names) options.push_back(cat("--bound ", quote(name), '=', placeholder));
  return options;
}

}  // namespace

void SizeResolver::NameList::add(const std::string& name) {
  if (seen.insert(name).second) names.push_back(name);
}

SizeResolver::SizeResolver(const Model& model, const Bounds& bounds) : model_(model), bounds_(bounds) {
  if (bounds.empty()) return;
  NameList known;
  for (const Graph* graph : graphsWithin(model.mainGraph())) {
    std::map<std::string_view, const Value*> byName;
    for (const Value* value : valuesDefinedIn(graph)) {
      known.add(byName.emplace(value->name, value).first->second->name);
      if (value->kind() != ValueKind::Input || !value->shape()) continue;
      for (const Dim size : *value->shape()) {
        if (soleAtom(size)) known.add(nameOf(size));
      }
      if (value->declaration) bindDeclaredNames(*value, *value->declaration, bounds, known);
    }
    for (size_t i = 0; i < std::min(graph->outputs().size(), graph->outputDeclarations.size()); ++i) {
      bindDeclaredNames(*graph->outputs()[i], graph->outputDeclarations[i], bounds, known);
    }
    for (const auto& [name, declaration] : graph->valueDeclarations) {
      if (byName.contains(name)) bindDeclaredNames(*byName[name], declaration, bounds, known);
    }
  }
  for (const auto& [name, bound] : bounds) {
    if (!known.seen.contains(name)) fail("the model has no size or value ", quote(name), suggestion(name, known.names));
  }
}

/// A file may have a name of its own, such as "detections" or "total_length", for a size that inference derives.
void SizeResolver::bindDeclaredNames(const Value& value, const Declaration& declaration, const Bounds& bounds,
                                     NameList& known) {
  if (!declaration.type || !declaration.type->shape || declaration.type->shape->size() != value.rank()) return;
  for (size_t axis = 0; axis < value.shape()->size(); ++axis) {
    const std::optional<std::string>& name = (*declaration.type->shape)[axis].name;
    const Dim size = (*value.shape())[axis];
    if (!name) continue;
    known.add(*name);
    if (bounds.contains(*name) && !size.isNumber()) limit(size, std::min(bounds.at(*name), kMaxArenaBytes));
  }
}

/// The length of a cache is that of the past plus that of the new part, and so bounds each of them.
void SizeResolver::limit(Dim size, uint64_t bound) {
  const auto lower = [&](Dim part, uint64_t most) {
    uint64_t& known = bounds_.try_emplace(part.toString(), most).first->second;
    known = std::min(known, most);
  };
  lower(size, bound);
  const auto isSymbolTerm = [](const Term& term) {
    return term.coefficient > 0 && term.factors.size() == 1 && isSymbol(*term.factors[0]);
  };
  if (!std::ranges::all_of(termsOf(size), isSymbolTerm)) return;
  const int64_t room =
      std::max<int64_t>(static_cast<int64_t>(bound) - std::max<int64_t>(constantOf(size), -kSizeBounds.max), 0);
  for (const Term& term : termsOf(size)) lower(term.factors[0]->alone, static_cast<uint64_t>(room / term.coefficient));
}

std::string SizeResolver::nameOf(Dim symbol) const {
  const std::optional<uint32_t> owner = SymbolTable::ownerOf(symbol);
  return owner && *owner < model_.valueLimit() ? model_.value(ValueId{*owner})->name : symbol.toString();
}

std::optional<uint64_t> SizeResolver::boundOf(Dim symbol) const {
  for (const std::string& name : {symbol.toString(), nameOf(symbol)}) {
    if (const auto found = bounds_.find(name); found != bounds_.end()) return std::min(found->second, kMaxArenaBytes);
  }
  return std::nullopt;
}

uint64_t SizeResolver::largest(Dim size) {
  if (size.isNumber()) return static_cast<uint64_t>(size.number());
  const auto [entry, isNew] = largest_.try_emplace(size.polynomial());
  if (!isNew) return entry->second;

  int64_t most = rangeUnder(size, [&](Dim symbol) {
                   const std::optional<uint64_t> bound = boundOf(symbol);
                   return bound ? Interval{0, static_cast<int64_t>(*bound)} : symbol.bounds();
                 }).max;
  const auto whole = bounds_.empty() ? bounds_.end() : bounds_.find(size.toString());
  if (whole != bounds_.end()) most = std::min(most, static_cast<int64_t>(std::min(whole->second, kMaxArenaBytes)));
  bool isOpen = false;
  for (const Dim symbol : symbolsOf(size)) {
    if (whole != bounds_.end() || boundOf(symbol)) continue;
    // A size that is only known to be below 2^31 is open, and so is a fraction of one.
    const bool isLimited = symbol.bounds().max < kSizeBounds.max || most < kSizeBounds.max >> 12;
    const bool suffices = symbol.dependsOnData() && isLimited && most < kSizeBounds.max;
    (suffices ? takenAtMost_ : symbol.dependsOnData() ? openDataSizes_ : openInputSizes_).add(nameOf(symbol));
    isOpen = isOpen || !suffices;
  }
  if (isOpen) most = substitute(size, [](Dim) { return kGuessedSize; }).value_or(kGuessedSize);
  return entry->second = static_cast<uint64_t>(std::max<int64_t>(most, 0));
}

uint64_t SizeResolver::bytesOf(const Value& value) {
  if (value.element() == tflite::kResource) return sizeof(int32_t);
  if (!value.type.isTensor() || !value.shape() || elementBits(value.element()) == 0) {
    if (const auto found = bounds_.find(value.name); found != bounds_.end()) return found->second;
    shapeless_.add(value.name);
    return kGuessedSize;
  }
  Ints sizes;
  for (const Dim size : *value.shape()) sizes.push_back(static_cast<int64_t>(largest(size)));
  const std::optional<int64_t> count = checkedCount(sizes);
  return count && static_cast<uint64_t>(*count) < kMaxArenaBytes ? packedBytes(value.element(), *count)
                                                                 : kMaxArenaBytes;
}

std::string SizeResolver::describeMissing() const {
  if (!bounds_.empty() && !openInputSizes_.names.empty()) {
    return cat("a plan needs upper bounds for more sizes of inputs: ",
               firstFew(boundOptions(openInputSizes_.names, "N"), " "));
  }
  // Fixing the inputs settles much of the rest, so that is asked for alone.
  Strings shapes;
  for (const Value* input : model_.mainGraph()->inputs()) {
    if (input->tensor || !input->type.isTensor()) continue;
    Strings sizes;
    for (const Dim size : input->type.shape.value_or(Dims{})) sizes.push_back(size.toString());
    const bool isOpen =
        std::ranges::any_of(sizes, [&](const auto& size) { return openInputSizes_.seen.contains(size); });
    if (isOpen) shapes.push_back(printable(cat("--input-shape ", input->name, ':', join(sizes, ","))));
    if (!input->shape() && shapeless_.seen.contains(input->name)) {
      shapes.push_back(printable(cat("--input-shape ", input->name, ":SIZES")));
    }
  }
  if (!shapes.empty()) return cat("a plan needs a number for each size in ", firstFew(shapes, " "));

  Strings sizes = openInputSizes_.names;
  sizes.insert(sizes.end(), openDataSizes_.names.begin(), openDataSizes_.names.end());
  Strings needs;
  if (!sizes.empty())
    needs.push_back(cat("sizes that depend on data or grow in a loop: ", firstFew(boundOptions(sizes, "N"), " ")));
  if (!shapeless_.names.empty()) {
    needs.push_back(
        cat("values whose shape does not tell their size: ", firstFew(boundOptions(shapeless_.names, "BYTES"), " ")));
  }
  return needs.empty() ? "" : cat("a plan needs upper bounds for ", join(needs, "; and for "));
}

}  // namespace netlathe
