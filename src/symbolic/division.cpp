#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "symbolic/interval.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

Dim divideByPositive(Dim dividend, int64_t divisor);

/// For a dividend in which no term is a multiple of the divisor, and whose constant is in [0, divisor).
Dim divideResidue(Dim dividend, int64_t divisor) {
  const Interval bounds = floorQuotient(dividend.bounds(), divisor);
  if (bounds.min == bounds.max) return bounds.min;
  if (dividend.isUnknown()) return dividend;
  const Polynomial& polynomial = *dividend.polynomial();
  // floor(-x/d) = -floor((x + d - 1) / d)
  if (std::ranges::all_of(polynomial.terms, [](const Term& term) { return term.coefficient < 0; })) {
    return -divideByPositive(Dim(divisor - 1) - dividend, divisor);
  }
  // floor((g*x + c) / (g*d)) = floor((x + floor(c/g)) / d)
  if (const int64_t common = std::gcd(polynomial.scale, divisor); common > 1) {
    return divideByPositive((Dim(polynomial.base) * (polynomial.scale / common)) + (polynomial.constant / common),
                            divisor / common);
  }
  // floor((floor(x/k) + y) / d) = floor((x + k*y) / (k*d))
  for (const Term& term : polynomial.terms) {
    const Atom& atom = *term.factors[0];
    if (term.coefficient != 1 || term.factors.size() != 1 || atom.kind != AtomKind::FloorDivide) continue;
    const Dim joined = atom.operands[1] * divisor;
    if (!joined.isNumber()) continue;
    const Dim others = dividend - atom.alone;
    return floorDivide(atom.operands[0] + (atom.operands[1] * others), joined);
  }
  return polynomial.table->intern(
      Atom{.kind = AtomKind::FloorDivide, .operands = {dividend, divisor}, .bounds = bounds});
}

Dim divideByPositive(Dim dividend, int64_t divisor) {
  if (divisor == 1 || dividend.isUnknown()) return dividend;
  const Interval bounds = floorQuotient(dividend.bounds(), divisor);
  if (dividend.isNumber()) return floorQuotient(dividend.number(), divisor);
  if (bounds.min == bounds.max) return bounds.min;
  std::vector<Term> whole;
  std::vector<Term> residue;
  for (const Term& term : termsOf(dividend)) {
    if (term.coefficient % divisor == 0) {
      whole.push_back({term.coefficient / divisor, term.factors});
    } else {
      residue.push_back(term);
    }
  }
  const int64_t constant = constantOf(dividend);
  const int64_t left = (constant % divisor) + (constant % divisor < 0 ? divisor : 0);
  SymbolTable& table = tableOf(dividend);
  const Dim quotient = table.intern(std::move(whole), floorQuotient(constant, divisor)) +
                       divideResidue(table.intern(std::move(residue), left), divisor);
  SymbolTable::narrow(quotient, bounds);
  return quotient;
}

/// Long division. Unknown unless it leaves nothing over.
Dim exactQuotient(Dim dividend, Dim divisor) {
  constexpr int kMaxSteps = 48;
  const Term& lead = termsOf(divisor)[0];
  Dim quotient = 0;
  for (int step = 0; step < kMaxSteps && !termsOf(dividend).empty(); ++step) {
    const Term& first = termsOf(dividend)[0];
    if (first.coefficient % lead.coefficient != 0 ||
        !std::ranges::includes(first.factors, lead.factors, {}, &Atom::serial, &Atom::serial)) {
      break;
    }
    Term term{first.coefficient / lead.coefficient, {}};
    std::ranges::set_difference(first.factors, lead.factors, std::back_inserter(term.factors), {}, &Atom::serial,
                                &Atom::serial);
    const Dim part = term.factors.empty() ? Dim(term.coefficient) : tableOf(divisor).intern({term}, 0);
    quotient = quotient + part;
    dividend = dividend - (part * divisor);
  }
  return dividend == 0 ? quotient : Dim::unknown();
}

}  // namespace

Dim floorDivide(Dim a, Dim b) {
  if (a == 0) return a;
  if (a.isUnknown() || b.isUnknown() || b == 0 || b == Interval{}.min) return Dim::unknown();
  if (b.isNumber()) return b.number() > 0 ? divideByPositive(a, b.number()) : divideByPositive(-a, -b.number());
  if (constantOf(b) != Interval{}.min) {
    const int64_t common = std::gcd(b.polynomial()->scale, constantOf(b));
    const Dim primitive = divideByPositive(b, common);
    const Dim quotient = termsOf(primitive).empty() ? Dim::unknown() : exactQuotient(a, primitive);
    if (!quotient.isUnknown()) return divideByPositive(quotient, common);
  }
  const Interval bounds = a.bounds().min >= 0 && b.bounds().min >= 0 ? Interval{0, a.bounds().max} : Interval{};
  return tableOf(b).intern(Atom{.kind = AtomKind::FloorDivide, .operands = {a, b}, .bounds = bounds});
}

Dim ceilDivide(Dim a, Dim b) {
  if (a.isNumber() && b.isNumber() && b.number() > 0) {
    return floorQuotient(a.number(), b.number()) + int64_t{a.number() % b.number() != 0};
  }
  return b.isNumber() && b.number() > 0 ? floorDivide(a + (b - 1), b) : -floorDivide(-a, b);
}

Dim truncatedDivide(Dim a, Dim b) {
  const auto sameSign = [](Dim x, Dim y) {
    return (provablyAtMost(0, x) && provablyAtMost(0, y)) || (provablyAtMost(x, 0) && provablyAtMost(y, 0));
  };
  const Dim quotient = floorDivide(a, b);
  if (sameSign(a, b) || quotient * b == a) return quotient;
  if (sameSign(a, -b)) return ceilDivide(a, b);
  // One of the two parts is always zero.
  return provablyAtMost(0, b) ? floorDivide(maximum(a, 0), b) + ceilDivide(minimum(a, 0), b) : Dim::unknown();
}

Dim floorRemainder(Dim a, Dim b) {
  const Dim remainder = a - (b * floorDivide(a, b));
  if (b.isNumber() && b.number() > 0) SymbolTable::narrow(remainder, {0, b.number() - 1});
  return remainder;
}

}  // namespace netlathe
