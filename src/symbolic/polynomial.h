#pragma once

// The normal form behind Dim. Code outside this folder needs it only to take an expression apart.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "symbolic/dim.h"

namespace netlathe {

class SymbolTable;

enum class AtomKind : uint8_t { InputSize, Data, FloorDivide, Minimum, Maximum, Broadcast };

/// A factor that polynomial arithmetic cannot look into.
struct Atom {
  AtomKind kind;
  std::string name;
  /// Dividend and divisor, or the two or more sorted operands of the other kinds.
  Dims operands;
  mutable Interval bounds;
  /// The expression that consists of it.
  Dim alone;
  /// What stands for it, once the two are proved equal.
  mutable std::optional<Dim> provedEqual;
  /// Creation order, which sorts factors and terms.
  uint32_t serial = 0;
  /// Atoms in it, itself and repeats included.
  uint32_t weight = 1;
  /// About the length of its text.
  uint64_t textBytes = 0;
  bool dependsOnData = false;
};

/// Whether it stands for a number of its own, rather than for an operation.
inline bool isSymbol(const Atom& atom) { return atom.kind == AtomKind::InputSize || atom.kind == AtomKind::Data; }

struct Term {
  int64_t coefficient;
  /// Sorted by serial; a power repeats its atom.
  std::vector<const Atom*> factors;
  friend bool operator==(const Term&, const Term&) = default;
};

struct Polynomial {
  SymbolTable* table = nullptr;
  /// Not empty, sorted by factors, and without a zero coefficient.
  std::vector<Term> terms;
  int64_t constant = 0;
  /// It is `scale * base + constant`. Learned bounds are kept on the base, so they serve all of its multiples.
  const Polynomial* base = nullptr;
  int64_t scale = 1;
  mutable Interval bounds;
  uint32_t serial = 0;
  uint32_t weight = 0;
  uint64_t textBytes = 0;
  bool dependsOnData = false;
};

/// `dim` with what `valueOf` gives in place of each atom. It must answer for a symbol; an atom for which it does not is
/// built again from its operands.
using AtomValues = std::function<std::optional<Dim>(const Atom&)>;
Dim replaceAtoms(Dim dim, const AtomValues& valueOf);

/// `dim`, built again under the present bounds of its symbols, which may settle a minimum or a maximum in it.
Dim rebuilt(Dim dim);

/// The atom that `dim` consists of, if it is exactly one atom.
const Atom* soleAtom(Dim dim);

/// The order of terms: higher degrees first. Multiplying by a term keeps it, as long division needs.
bool precedes(const std::vector<const Atom*>& a, const std::vector<const Atom*>& b);

/// Empty for a number.
std::span<const Term> termsOf(Dim dim);
int64_t constantOf(Dim dim);
/// The table of whichever is not a number.
SymbolTable& tableOf(Dim a, Dim b = 0);

int64_t floorQuotient(int64_t a, int64_t b);

}  // namespace netlathe
