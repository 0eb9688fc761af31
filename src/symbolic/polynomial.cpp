#include "symbolic/polynomial.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "symbolic/symbol_table.h"

namespace netlathe {

const Atom* soleAtom(Dim dim) {
  const auto terms = termsOf(dim);
  const bool sole = terms.size() == 1 && terms[0].coefficient == 1 && terms[0].factors.size() == 1;
  return sole && constantOf(dim) == 0 ? terms[0].factors[0] : nullptr;
}

bool precedes(const std::vector<const Atom*>& a, const std::vector<const Atom*>& b) {
  if (a.size() != b.size()) return a.size() > b.size();
  return std::ranges::lexicographical_compare(a, b, {}, &Atom::serial, &Atom::serial);
}

std::span<const Term> termsOf(Dim dim) { return dim.isNumber() ? std::span<const Term>() : dim.polynomial()->terms; }

int64_t constantOf(Dim dim) { return dim.isNumber() ? dim.number() : dim.polynomial()->constant; }

SymbolTable& tableOf(Dim a, Dim b) { return *(a.isNumber() ? b : a).polynomial()->table; }

int64_t floorQuotient(int64_t a, int64_t b) { return (a / b) - int64_t{a % b != 0 && (a < 0) != (b < 0)}; }

Dim operator+(Dim a, Dim b) {
  if (a.isUnknown() || b == 0) return a;
  if (b.isUnknown() || a == 0) return b;
  const auto constant = checkedAdd(constantOf(a), constantOf(b));
  if (!constant) return Dim::unknown();
  if (a.isNumber() && b.isNumber()) return *constant;
  std::vector<Term> terms(termsOf(a).begin(), termsOf(a).end());
  terms.insert(terms.end(), termsOf(b).begin(), termsOf(b).end());
  return tableOf(a, b).intern(std::move(terms), *constant);
}

Dim operator-(Dim a) { return a * -1; }

Dim operator-(Dim a, Dim b) { return a == b ? Dim(0) : a + -b; }

Dim operator*(Dim a, Dim b) {
  if (a == 0 || b == 1) return a;
  if (b == 0 || a == 1) return b;
  if (a.isUnknown() || b.isUnknown()) return Dim::unknown();
  const auto constant = checkedMultiply(constantOf(a), constantOf(b));
  if (!constant) return Dim::unknown();
  if (a.isNumber() && b.isNumber()) return *constant;
  if (tableOf(a, b).isExhausted()) return Dim::unknown();
  std::vector<Term> terms;
  bool overflows = false;
  const auto addProduct = [&](const Term& x, const Term& y) {
    const auto coefficient = checkedMultiply(x.coefficient, y.coefficient);
    overflows = overflows || !coefficient;
    if (coefficient.value_or(0) == 0) return;
    Term& term = terms.emplace_back(Term{coefficient.value_or(0), {}});
    std::ranges::merge(x.factors, y.factors, std::back_inserter(term.factors), {}, &Atom::serial, &Atom::serial);
  };
  for (const Term& x : termsOf(a)) {
    addProduct(x, {constantOf(b), {}});
    for (const Term& y : termsOf(b)) addProduct(x, y);
  }
  for (const Term& y : termsOf(b)) addProduct({constantOf(a), {}}, y);
  return overflows ? Dim::unknown() : tableOf(a, b).intern(std::move(terms), *constant);
}

}  // namespace netlathe
