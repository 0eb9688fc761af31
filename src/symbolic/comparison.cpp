// Questions of order, and the operations that depend on their answers.

#include <algorithm>
#include <utility>

#include "base/sort.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

constexpr int kProofDepth = 3;

bool provesNotNegative(Dim dim, int depth);

/// Replaces `coefficient * atom` in `dim` by something that is never larger.
bool provesThroughAtom(Dim dim, int64_t coefficient, const Atom& atom, int depth) {
  if (isSymbol(atom)) return false;
  const Dim rest = dim - (atom.alone * coefficient);
  const auto holdsFor = [&](Dim operand) { return provesNotNegative(rest + (operand * coefficient), depth); };
  if (atom.kind == AtomKind::FloorDivide) {
    const Dim divisor = atom.operands[1];
    if (!divisor.isNumber()) return false;
    // x - (d-1) <= d * floor(x/d) <= x, and an integer above -1 is not negative.
    const Dim bound = coefficient > 0 ? atom.operands[0] - (divisor - 1) : atom.operands[0];
    return provesNotNegative((rest * divisor) + (bound * coefficient) + (divisor - 1), depth);
  }
  const bool boundedByEach = atom.kind == (coefficient > 0 ? AtomKind::Maximum : AtomKind::Minimum);
  return boundedByEach ? std::ranges::any_of(atom.operands, holdsFor) : std::ranges::all_of(atom.operands, holdsFor);
}

bool provesNotNegative(Dim dim, int depth) {
  const Interval bounds = dim.bounds();
  if (bounds.min >= 0) return true;
  constexpr size_t kMaxTermsToSplit = 6;
  if (bounds.max < 0 || depth == 0 || termsOf(dim).size() > kMaxTermsToSplit) return false;
  return std::ranges::any_of(termsOf(dim), [&](const Term& term) {
    return term.factors.size() == 1 && provesThroughAtom(dim, term.coefficient, *term.factors[0], depth - 1);
  });
}

/// The operands of both, with those of the same kind opened up: sorted, and each once.
Dims joinedOperands(AtomKind kind, Dim a, Dim b) {
  Dims operands;
  for (const Dim dim : {a, b}) {
    const Atom* atom = soleAtom(dim);
    if (atom && atom->kind == kind) {
      operands.insert(operands.end(), atom->operands.begin(), atom->operands.end());
    } else {
      operands.push_back(dim);
    }
  }
  sortStably(operands, {}, [](Dim dim) { return std::pair(dim.isNumber(), dim.hash()); });
  operands.erase(std::unique(operands.begin(), operands.end()), operands.end());
  return operands;
}

/// Drops each operand for which `makesNeedless(other, operand)` holds with another that stays.
template <typename Predicate>
void dropNeedless(Dims& operands, Predicate makesNeedless) {
  for (size_t index = operands.size(); index-- > 0;) {
    const Dim operand = operands[index];
    if (std::ranges::any_of(operands, [&](Dim other) { return other != operand && makesNeedless(other, operand); })) {
      operands.erase(operands.begin() + static_cast<std::ptrdiff_t>(index));
    }
  }
}

/// Comparing operands takes a step for each pair.
bool mayJoin(SymbolTable& table, const Dims& operands) {
  return operands.size() <= kMaxTerms && table.spend(operands.size() * operands.size());
}

Dim extreme(AtomKind kind, Dim a, Dim b) {
  if (a.isUnknown() || b.isUnknown()) return Dim::unknown();
  const auto wins = [kind](Dim x, Dim y) {
    return kind == AtomKind::Minimum ? provablyAtMost(x, y) : provablyAtMost(y, x);
  };
  if (wins(a, b)) return a;
  if (wins(b, a)) return b;
  Dims operands = joinedOperands(kind, a, b);
  if (!mayJoin(tableOf(a, b), operands)) return Dim::unknown();
  if (operands.size() > 2) dropNeedless(operands, wins);
  if (operands.size() == 1) return operands[0];
  const Interval x = a.bounds();
  const Interval y = b.bounds();
  const Interval bounds = kind == AtomKind::Minimum ? Interval{std::min(x.min, y.min), std::min(x.max, y.max)}
                                                    : Interval{std::max(x.min, y.min), std::max(x.max, y.max)};
  return tableOf(a, b).intern(Atom{.kind = kind, .operands = std::move(operands), .bounds = bounds});
}

/// `size` and min(size, c) with c > 1 can broadcast only where they are equal.
bool isCappedFormOf(Dim size, Dim capped) {
  const Atom* atom = soleAtom(capped);
  return atom && atom->kind == AtomKind::Minimum && std::ranges::find(atom->operands, size) != atom->operands.end() &&
         std::ranges::all_of(atom->operands, [size](Dim cap) { return cap == size || cap.bounds().min > 1; });
}

}  // namespace

Answer isAtMost(Dim a, Dim b) {
  if (a.isNumber() && b.isNumber()) return a.number() <= b.number() ? Answer::Yes : Answer::No;
  if (a.isUnknown() || b.isUnknown()) return Answer::Unknown;
  if (a == b || a.bounds().max <= b.bounds().min) return Answer::Yes;
  if (a.bounds().min > b.bounds().max) return Answer::No;
  if (provesNotNegative(b - a, kProofDepth)) return Answer::Yes;
  return provesNotNegative(a - b - 1, kProofDepth) ? Answer::No : Answer::Unknown;
}

Answer isEqual(Dim a, Dim b) {
  if (a == b) return Answer::Yes;
  if (a.isUnknown() || b.isUnknown()) return Answer::Unknown;
  if (a.bounds().max < b.bounds().min || b.bounds().max < a.bounds().min) return Answer::No;
  const Dim difference = a - b;
  if (difference.isUnknown()) return Answer::Unknown;
  if (difference.isNumber()) return difference == 0 ? Answer::Yes : Answer::No;
  const int64_t step = difference.polynomial()->scale;
  if (step != -1 && constantOf(difference) % step != 0) return Answer::No;
  const Answer below = isAtMost(a, b);
  const Answer above = isAtMost(b, a);
  if (below == Answer::No || above == Answer::No) return Answer::No;
  return below == Answer::Yes && above == Answer::Yes ? Answer::Yes : Answer::Unknown;
}

Dim minimum(Dim a, Dim b) { return extreme(AtomKind::Minimum, a, b); }

Dim maximum(Dim a, Dim b) { return extreme(AtomKind::Maximum, a, b); }

Dim broadcast(Dim a, Dim b) {
  if (a == b || b == 1) return a;
  if (a == 1) return b;
  if (a.isNumber() || b.isNumber()) return a.isNumber() ? a : b;
  const bool aDecides = provablyDifferent(a, 1);
  const bool bDecides = provablyDifferent(b, 1);
  if (aDecides && bDecides) return moreTelling(a, b);
  if (aDecides || bDecides) return aDecides ? a : b;
  if (a.isUnknown() || b.isUnknown()) return Dim::unknown();
  Dims operands = joinedOperands(AtomKind::Broadcast, a, b);
  if (!mayJoin(tableOf(a), operands)) return Dim::unknown();
  dropNeedless(operands, isCappedFormOf);
  if (operands.size() == 1) return operands[0];
  const Interval bounds{std::min(a.bounds().min, b.bounds().min), std::max(a.bounds().max, b.bounds().max)};
  return tableOf(a).intern(Atom{.kind = AtomKind::Broadcast, .operands = std::move(operands), .bounds = bounds});
}

bool SymbolTable::requireBroadcast(Dim a, Dim b) {
  if (isCappedFormOf(b, a)) std::swap(a, b);
  if (!isCappedFormOf(a, b) || a.bounds().max <= b.bounds().max) return false;
  narrow(a, {.max = b.bounds().max});
  return true;
}

Dim moreTelling(Dim a, Dim b) {
  if (a.isNumber() || b.isUnknown()) return a;
  if (b.isNumber() || a.isUnknown()) return b;
  const auto obscurity = [](Dim dim) { return std::pair(dim.dependsOnData(), dim.polynomial()->weight); };
  return obscurity(b) < obscurity(a) ? b : a;
}

}  // namespace netlathe
