#include "symbolic/dim.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "symbolic/interval.h"
#include "symbolic/polynomial.h"

namespace netlathe {
namespace {

const Polynomial kUnknownPolynomial{.dependsOnData = true};

constexpr uint64_t kBriefBytes = 256;
constexpr uint64_t kMostBytes = 8192;

std::string standIn(const Polynomial& polynomial) { return cat("size#", polynomial.serial); }

std::string atomText(const Atom& atom) {
  std::vector<std::string> operands;
  operands.reserve(atom.operands.size());
  for (const Dim operand : atom.operands) {
    const bool needsParentheses = atom.kind == AtomKind::FloorDivide && !operand.isNumber() && !soleAtom(operand);
    operands.push_back(needsParentheses ? cat('(', operand.toString(), ')') : operand.toString());
  }
  switch (atom.kind) {
    case AtomKind::InputSize:
      return atom.name;
    case AtomKind::Data:
      return cat("data", operands[0], '_', operands[1]);
    case AtomKind::FloorDivide:
      return cat("floor(", join(operands, "/"), ')');
    case AtomKind::Minimum:
      return cat("min(", join(operands), ')');
    case AtomKind::Maximum:
      return cat("max(", join(operands), ')');
    case AtomKind::Broadcast:
      break;
  }
  return cat("broadcast(", join(operands), ')');
}

Dim substituteAtom(const Atom& atom, const AtomValues& valueOf) {
  if (const std::optional<Dim> value = valueOf(atom)) return *value;
  Dim result = replaceAtoms(atom.operands[0], valueOf);
  for (const Dim operand : std::span(atom.operands).subspan(1)) {
    const Dim next = replaceAtoms(operand, valueOf);
    if (atom.kind == AtomKind::FloorDivide) result = floorDivide(result, next);
    if (atom.kind == AtomKind::Minimum) result = minimum(result, next);
    if (atom.kind == AtomKind::Maximum) result = maximum(result, next);
    if (atom.kind == AtomKind::Broadcast) result = broadcast(result, next);
  }
  return result;
}

void collectSymbols(Dim dim, Dims& symbols) {
  for (const Term& term : termsOf(dim)) {
    for (const Atom* factor : term.factors) {
      if (!isSymbol(*factor)) {
        for (const Dim operand : factor->operands) collectSymbols(operand, symbols);
      } else if (std::ranges::find(symbols, factor->alone) == symbols.end()) {
        symbols.push_back(factor->alone);
      }
    }
  }
}

}  // namespace

Dim Dim::unknown() { return Dim(&kUnknownPolynomial); }

bool Dim::isUnknown() const { return polynomial_ == &kUnknownPolynomial; }

Interval Dim::bounds() const {
  if (isNumber()) return {number_, number_};
  if (isUnknown()) return {};
  Interval sum{0, 0};
  for (const Term& term : polynomial_->base->terms) {
    Interval part{term.coefficient, term.coefficient};
    for (const Atom* factor : term.factors) part = part * factor->bounds;
    sum = sum + part;
  }
  return (intersect(sum, polynomial_->base->bounds) * Dim(polynomial_->scale).bounds()) +
         Dim(polynomial_->constant).bounds();
}

bool Dim::dependsOnData() const { return !isNumber() && polynomial_->dependsOnData; }

uint64_t Dim::hash() const { return isNumber() ? combineHash(1, static_cast<uint64_t>(number_)) : polynomial_->serial; }

bool Dim::isBrief() const { return isNumber() || polynomial_->textBytes <= kBriefBytes; }

std::string Dim::label() const { return isBrief() ? toString() : standIn(*polynomial_); }

std::string Dim::toString() const {
  if (isNumber()) return cat(number_);
  if (isUnknown()) return "?";
  if (polynomial_->textBytes > kMostBytes) return standIn(*polynomial_);
  std::string text;
  const auto addTerm = [&text](int64_t coefficient, std::vector<std::string> factors) {
    if (!text.empty()) text += coefficient < 0 ? " - " : " + ";
    if (text.empty() && coefficient < 0) text += '-';
    const uint64_t magnitude =
        coefficient < 0 ? 0 - static_cast<uint64_t>(coefficient) : static_cast<uint64_t>(coefficient);
    if (magnitude != 1 || factors.empty()) factors.insert(factors.begin(), cat(magnitude));
    text += join(factors, "*");
  };
  for (const Term& term : polynomial_->terms) {
    std::vector<std::string> factors;
    factors.reserve(term.factors.size());
    for (const Atom* factor : term.factors) factors.push_back(atomText(*factor));
    addTerm(term.coefficient, std::move(factors));
  }
  if (polynomial_->constant != 0) addTerm(polynomial_->constant, {});
  return text;
}

Dim product(std::span<const Dim> dims) {
  // Numbers first, so that few expressions are interned on the way.
  Dim numbers = 1;
  Dim others = 1;
  for (const Dim dim : dims) {
    Dim& part = dim.isNumber() ? numbers : others;
    part = part * dim;
  }
  return numbers * others;
}

Dims toDims(std::span<const int64_t> numbers) { return {numbers.begin(), numbers.end()}; }

std::optional<Ints> toNumbers(std::span<const Dim> dims) {
  if (!std::ranges::all_of(dims, &Dim::isNumber)) return std::nullopt;
  Ints numbers(dims.size());
  std::ranges::transform(dims, numbers.begin(), &Dim::number);
  return numbers;
}

Dim replaceAtoms(Dim dim, const AtomValues& valueOf) {
  if (dim.isUnknown()) return dim;
  Dim sum = constantOf(dim);
  for (const Term& term : termsOf(dim)) {
    Dim part = term.coefficient;
    for (const Atom* factor : term.factors) part = part * substituteAtom(*factor, valueOf);
    sum = sum + part;
  }
  return sum;
}

std::optional<int64_t> substitute(Dim dim, const std::function<std::optional<int64_t>(Dim)>& valueOf) {
  const auto numberFor = [&](const Atom& atom) -> std::optional<Dim> {
    if (!isSymbol(atom)) return std::nullopt;
    const std::optional<int64_t> value = valueOf(atom.alone);
    return value ? Dim(*value) : Dim::unknown();
  };
  return replaceAtoms(dim, numberFor).asNumber();
}

Dim rebuilt(Dim dim) {
  const Dim result =
      replaceAtoms(dim, [](const Atom& atom) { return isSymbol(atom) ? std::optional(atom.alone) : std::nullopt; });
  return result.isUnknown() ? dim : result;
}

Dims symbolsOf(Dim dim) {
  Dims symbols;
  collectSymbols(dim, symbols);
  return symbols;
}

}  // namespace netlathe
