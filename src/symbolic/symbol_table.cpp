#include "symbolic/symbol_table.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "base/hash.h"
#include "base/sort.h"
#include "symbolic/interval.h"

namespace netlathe {
namespace {

// Beyond this an expression proves little and costs much.
constexpr uint32_t kMaxWeight = 400;
constexpr uint64_t kBytesAroundAtom = 4;
constexpr uint64_t kStepsForEachNode = 256;
constexpr uint64_t kStepsOfTerm = 2;
/// What stays costs more than what is only looked up, so that the allowance bounds memory too.
constexpr uint64_t kStepsToStore = 32;
constexpr uint64_t kStepsToStoreTerm = 8;

/// Sorts the terms and joins like ones. False on overflow.
bool normalizeTerms(std::vector<Term>& terms) {
  sortStably(terms, precedes, &Term::factors);
  size_t count = 0;
  for (size_t index = 0; index < terms.size(); ++index) {
    if (count > 0 && terms[count - 1].factors == terms[index].factors) {
      const auto sum = checkedAdd(terms[count - 1].coefficient, terms[index].coefficient);
      if (!sum) return false;
      terms[count - 1].coefficient = *sum;
    } else if (count++ != index) {
      terms[count - 1] = std::move(terms[index]);
    }
  }
  terms.resize(count);
  std::erase_if(terms, [](const Term& term) { return term.coefficient == 0; });
  // The smallest int64_t has no negative, and so no common divisor.
  return std::ranges::find(terms, Interval{}.min, &Term::coefficient) == terms.end();
}

uint32_t weightOfTerms(const std::vector<Term>& terms) {
  uint32_t weight = 0;
  for (const Term& term : terms) {
    for (const Atom* factor : term.factors) weight += factor->weight;
  }
  return weight;
}

void narrowAtom(const Atom& atom, Interval bounds) {
  const Interval narrowed = intersect(atom.bounds, bounds);
  if (narrowed.min > narrowed.max || narrowed.min == std::exchange(atom.bounds, narrowed).min) return;
  if (atom.kind == AtomKind::FloorDivide && atom.operands[1].isNumber()) {
    SymbolTable::narrow(atom.operands[0], {(narrowed * atom.operands[1].bounds()).min});
  } else if (atom.kind == AtomKind::Minimum) {
    for (const Dim operand : atom.operands) SymbolTable::narrow(operand, {narrowed.min});
  }
}

/// In a sum of parts that are not negative, none exceeds the whole.
void capAddends(const Polynomial& sum, int64_t most) {
  const auto isNotNegative = [](const Term& term) {
    return term.coefficient > 0 &&
           std::ranges::all_of(term.factors, [](const Atom* atom) { return atom->bounds.min >= 0; });
  };
  if (!std::ranges::all_of(sum.terms, isNotNegative)) return;
  for (const Term& term : sum.terms) {
    if (term.factors.size() == 1) narrowAtom(*term.factors[0], {.max = floorQuotient(most, term.coefficient)});
  }
}

}  // namespace

Dim SymbolTable::inputSize(std::string_view name) {
  return intern(Atom{.kind = AtomKind::InputSize, .name = std::string(name), .bounds = kSizeBounds});
}

Dim SymbolTable::dataSymbol(uint32_t owner, uint32_t slot, Interval bounds) {
  if (bounds.min == bounds.max) return bounds.min;
  // A loop's body is inferred under ever weaker guesses. What was derived from tighter bounds must not outlive them.
  auto& [symbol, first] = dataSymbols_[(uint64_t{owner} << 32U) | slot];
  if (symbol.isNumber() || bounds.min < first.min || bounds.max > first.max) {
    first = bounds;
    symbol = intern(Atom{.kind = AtomKind::Data,
                         .operands = {owner, slot, bounds.min, bounds.max},
                         .bounds = bounds,
                         .dependsOnData = true});
  }
  return symbol;
}

std::optional<uint32_t> SymbolTable::ownerOf(Dim symbol) {
  const Atom* atom = soleAtom(symbol);
  if (!atom || atom->kind != AtomKind::Data) return std::nullopt;
  return static_cast<uint32_t>(atom->operands[0].number());
}

void SymbolTable::narrow(Dim dim, Interval bounds) {
  if (dim.isNumber() || dim.isUnknown()) return;
  const Polynomial& polynomial = *dim.polynomial();
  const Interval ofBase = preimage(bounds, polynomial.scale, polynomial.constant);
  if (const Atom* atom = soleAtom(Dim(polynomial.base))) {
    narrowAtom(*atom, ofBase);
  } else if (const Interval narrowed = intersect(polynomial.base->bounds, ofBase); narrowed.min <= narrowed.max) {
    polynomial.base->bounds = narrowed;
    if (ofBase.max != Interval{}.max) capAddends(*polynomial.base, narrowed.max);
  }
}

bool SymbolTable::spend(uint64_t steps) {
  steps_ += steps;
  return !isExhausted();
}

void SymbolTable::restart(uint64_t nodes) {
  // A model is inferred many times, and one that is too demanding would be so each time.
  if (isExhausted()) basicAllowance_ /= 2;
  allowance_ = basicAllowance_ + (kStepsForEachNode * nodes);
  steps_ = 0;
  dataSymbols_.clear();
  const Atoms oldAtoms = std::exchange(atoms_, {});
  const auto oldPolynomials = std::exchange(polynomials_, {});
  carryEqualities(oldAtoms);
}

Dim SymbolTable::intern(Atom atom) {
  uint64_t hash = combineHash(static_cast<uint64_t>(atom.kind), std::hash<std::string>{}(atom.name));
  atom.textBytes = atom.name.size() + kBytesAroundAtom;
  for (const Dim operand : atom.operands) {
    if (operand.isUnknown()) return operand;
    hash = combineHash(hash, operand.hash());
    atom.weight += operand.isNumber() ? 0 : operand.polynomial()->weight;
    atom.textBytes += operand.isNumber() ? 0 : operand.polynomial()->textBytes;
    atom.dependsOnData = atom.dependsOnData || operand.dependsOnData();
  }
  if (atom.weight > kMaxWeight) return Dim::unknown();
  for (auto [entry, end] = atoms_.equal_range(hash); entry != end; ++entry) {
    const Atom& known = *entry->second;
    if (known.kind != atom.kind || known.name != atom.name || known.operands != atom.operands) continue;
    known.bounds = intersect(known.bounds, atom.bounds);
    return known.provedEqual.value_or(known.alone);
  }
  spend(kStepsToStore + (2 * atom.operands.size()));
  atom.serial = static_cast<uint32_t>(atoms_.size());
  Atom& created = *atoms_.emplace(hash, std::make_unique<Atom>(std::move(atom)))->second;
  created.alone = Dim(internNormal({Term{1, {&created}}}, 0));
  return created.alone;
}

Dim SymbolTable::intern(std::vector<Term> terms, int64_t constant) {
  for (const Term& term : terms) spend(kStepsOfTerm + term.factors.size());
  if (isExhausted() || !normalizeTerms(terms)) return Dim::unknown();
  if (terms.size() > kMaxTerms || weightOfTerms(terms) > kMaxWeight) return Dim::unknown();
  return terms.empty() ? Dim(constant) : Dim(internNormal(std::move(terms), constant));
}

const Polynomial* SymbolTable::internNormal(std::vector<Term> terms, int64_t constant) {
  auto hash = static_cast<uint64_t>(constant);
  for (const Term& term : terms) {
    hash = combineHash(hash, static_cast<uint64_t>(term.coefficient));
    for (const Atom* factor : term.factors) hash = combineHash(hash, factor->serial);
  }
  for (auto [entry, end] = polynomials_.equal_range(hash); entry != end; ++entry) {
    if (entry->second->constant == constant && entry->second->terms == terms) return entry->second.get();
  }
  auto created = std::make_unique<Polynomial>(Polynomial{.table = this, .terms = terms, .constant = constant});
  int64_t divisor = 0;
  for (const Term& term : terms) {
    divisor = std::gcd(divisor, term.coefficient);
    for (const Atom* factor : term.factors) created->textBytes += factor->textBytes;
    created->dependsOnData = created->dependsOnData || std::ranges::any_of(term.factors, &Atom::dependsOnData);
  }
  created->weight = weightOfTerms(terms);
  spend(kStepsToStore + (kStepsToStoreTerm * terms.size()) + created->weight);
  created->scale = terms[0].coefficient < 0 ? -divisor : divisor;
  for (Term& term : terms) term.coefficient /= created->scale;
  created->base = created->scale == 1 && constant == 0 ? created.get() : internNormal(std::move(terms), 0);
  created->serial = static_cast<uint32_t>(polynomials_.size());
  return polynomials_.emplace(hash, std::move(created))->second.get();
}

}  // namespace netlathe
