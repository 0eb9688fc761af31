// Sizes that are proved equal. Each proof settles one atom: from then on another expression stands for it.

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/sort.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

/// A decoder of 128 layers needs half as many.
constexpr size_t kMaxEqualities = 2048;

bool holdsAtom(Dim dim, const std::function<bool(const Atom&)>& isWanted) {
  return std::ranges::any_of(termsOf(dim), [&](const Term& term) {
    return std::ranges::any_of(term.factors, [&](const Atom* atom) {
      return isWanted(*atom) ||
             std::ranges::any_of(atom->operands, [&](Dim operand) { return holdsAtom(operand, isWanted); });
    });
  });
}

/// What the term's atom equals if `zero` is 0. Nothing unless that is an open size without differences, in which the
/// atom does not occur: other forms would make every size harder to compare.
std::optional<Dim> solvedFor(const Term& term, Dim zero) {
  const Atom& atom = *term.factors[0];
  // What a -1 stands for, beside sizes from other inputs. Once it is a number, the Reshape proves those sizes.
  const bool isInferred = atom.kind == AtomKind::FloorDivide && !atom.operands[1].isNumber();
  const bool isSolvable = term.factors.size() == 1 && std::abs(term.coefficient) == 1 &&
                          (atom.kind == AtomKind::InputSize || atom.kind == AtomKind::Broadcast || isInferred);
  const Dim rest = isSolvable ? atom.alone - (zero * term.coefficient) : Dim::unknown();
  if (isInferred) return rest.isNumber() ? std::optional(rest) : std::nullopt;
  const auto isAdded = [](const Term& part) { return part.coefficient > 0; };
  if (rest.isUnknown() || rest.isNumber() || !std::ranges::all_of(termsOf(rest), isAdded)) return std::nullopt;
  return holdsAtom(rest, [&atom](const Atom& part) { return &part == &atom; }) ? std::nullopt : std::optional(rest);
}

/// Of two atoms, the greater goes: a size of a later input, or else the longer broadcast.
auto rankToSettle(const Atom& atom) { return std::tuple(isSymbol(atom), atom.weight, atom.serial); }

bool holdsOperandsOf(const Atom& joined, const Atom& part) {
  const auto isOperand = [&joined](Dim size) { return std::ranges::count(joined.operands, size) > 0; };
  return part.kind == AtomKind::Broadcast ? std::ranges::all_of(part.operands, isOperand) : isOperand(part.alone);
}

/// Null unless `dim` is one product of sizes.
const Term* soleTerm(Dim dim) {
  if (termsOf(dim).size() != 1 || constantOf(dim) != 0) return nullptr;
  const Term& term = termsOf(dim)[0];
  return std::ranges::all_of(term.factors, [](const Atom* atom) { return atom->bounds.min >= 0; }) ? &term : nullptr;
}

/// For a product that equals `narrow`, which is not 0. A broadcast of a size is a multiple of it, so if the factors
/// of `wide` are broadcasts of those of `narrow`, they are equal one by one. Nothing otherwise.
std::vector<std::pair<Dim, Dim>> equalFactors(const Term& wide, const Term& narrow) {
  if (wide.coefficient != narrow.coefficient || wide.factors.size() != narrow.factors.size()) return {};
  std::vector<const Atom*> unpaired = wide.factors;
  std::vector<std::pair<Dim, Dim>> pairs;
  for (const Atom* factor : narrow.factors) {
    const auto partner = std::ranges::find_if(unpaired, [factor](const Atom* each) {
      return each == factor || (each->kind == AtomKind::Broadcast && holdsOperandsOf(*each, *factor));
    });
    if (partner == unpaired.end()) return {};
    pairs.emplace_back((*partner)->alone, factor->alone);
    unpaired.erase(partner);
  }
  return pairs;
}

/// What follows from a == b for products, as where a Reshape takes its sizes from before a broadcast.
std::vector<std::pair<Dim, Dim>> equalFactors(Dim a, Dim b) {
  const Atom* quotient = soleAtom(a);
  const bool divides = quotient && quotient->kind == AtomKind::FloorDivide && b.isNumber();
  if (b.bounds().min < 1) return {};
  const Term* wide = soleTerm(divides ? quotient->operands[0] : a);
  const Term* narrow = soleTerm(divides ? quotient->operands[1] * b : b);
  return wide && narrow ? equalFactors(*wide, *narrow) : std::vector<std::pair<Dim, Dim>>();
}

}  // namespace

Dim SymbolTable::resolved(Dim dim) {
  if (!holdsAtom(dim, [](const Atom& atom) { return atom.provedEqual.has_value(); })) return dim;
  const Dim result = replaceAtoms(
      dim, [](const Atom& atom) { return atom.provedEqual || !isSymbol(atom) ? atom.provedEqual : atom.alone; });
  return result.isUnknown() ? dim : result;
}

void SymbolTable::requireEqual(Dim a, Dim b) {
  if (a == b || a.dependsOnData() || b.dependsOnData()) return;
  a = resolved(a);
  b = resolved(b);
  auto pairs = equalFactors(a, b);
  if (pairs.empty()) pairs = equalFactors(b, a);
  if (pairs.empty()) pairs.emplace_back(a, b);
  for (const auto& [first, second] : pairs) settle(resolved(first) - resolved(second));
}

void SymbolTable::settle(Dim difference) {
  if (settled_.size() == kMaxEqualities) return;
  if (difference.isNumber() || difference.isUnknown() || provablyDifferent(difference, 0)) return;
  const Dim zero = floorDivide(difference, difference.polynomial()->scale);
  const Atom* chosen = nullptr;
  Dim replacement;
  for (const Term& term : termsOf(zero)) {
    const Atom* atom = term.factors[0];
    if (atom->provedEqual || (chosen && rankToSettle(*atom) < rankToSettle(*chosen))) continue;
    if (const auto rest = solvedFor(term, zero)) std::tie(chosen, replacement) = std::pair(atom, *rest);
  }
  if (!chosen || !spend(settled_.size() / 16)) return;
  narrow(replacement, chosen->bounds);
  chosen->provedEqual = replacement;
  // No expression that stands for an atom holds a settled one, so resolving takes one step.
  for (const Atom* earlier : settled_) earlier->provedEqual = resolved(earlier->provedEqual.value_or(0));
  settled_.push_back(chosen);
  hasNewEqualities_ = true;
}

void SymbolTable::forgetEqualities() {
  settled_.clear();
  hasNewEqualities_ = false;
}

void SymbolTable::carryEqualities(const Atoms& old) {
  const std::vector<const Atom*> settled = std::exchange(settled_, {});
  if (settled.empty()) return;
  // The order of the inputs decides which size stands for the others.
  std::vector<const Atom*> sizes;
  for (const auto& [hash, atom] : old) {
    if (atom->kind == AtomKind::InputSize) sizes.push_back(atom.get());
  }
  sortStably(sizes, {}, &Atom::serial);
  for (const Atom* size : sizes) inputSize(size->name);
  const auto renewed = [this](Dim dim) {
    return replaceAtoms(
        dim, [this](const Atom& atom) { return isSymbol(atom) ? std::optional(inputSize(atom.name)) : std::nullopt; });
  };
  for (const Atom* atom : settled) requireEqual(renewed(atom->alone), renewed(atom->provedEqual.value_or(0)));
  hasNewEqualities_ = false;
}

}  // namespace netlathe
