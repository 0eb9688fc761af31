#pragma once

// The normal form behind Dim. Code outside this folder needs it only to take an expression apart.

#include <cstdint>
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
  /// Creation order, which sorts factors and terms.
  uint32_t serial = 0;
  /// Atoms in it, itself and repeats included.
  uint32_t weight = 1;
  bool dependsOnData = false;
};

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
  mutable Interval bounds;
  uint32_t serial = 0;
  uint32_t weight = 0;
  bool dependsOnData = false;
};

/// The atom that `dim` consists of, if it is exactly one atom.
const Atom* soleAtom(Dim dim);

/// Bounds of a sum of terms from the bounds of its atoms.
Interval boundsOfTerms(const std::vector<Term>& terms, int64_t constant);

}  // namespace netlathe
