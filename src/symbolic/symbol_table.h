#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "symbolic/dim.h"
#include "symbolic/polynomial.h"

namespace netlathe {

/// A size that is not a number is taken to be below 2^31.
inline constexpr Interval kSizeBounds{0, (int64_t{1} << 31) - 1};

/// Of a sum, and the same for the operands of a minimum, maximum or broadcast.
inline constexpr size_t kMaxTerms = 48;

/// Owns the symbols of one model and every expression over them. A Dim must not outlive its table.
class SymbolTable {
 public:
  /// A size of the model's inputs. Equal names give the same symbol.
  Dim inputSize(std::string_view name);
  /// A number that only running the model tells: part `slot` of the value numbered `owner`.
  Dim dataSymbol(uint32_t owner, uint32_t slot, Interval bounds);
  /// Nothing unless it is a symbol that `dataSymbol` gave.
  static std::optional<uint32_t> ownerOf(Dim symbol);
  /// Records that `a` and `b` broadcast in every run that succeeds. True if that narrows one of them.
  static bool requireBroadcast(Dim a, Dim b);
  /// Records bounds that hold in every run that succeeds.
  static void narrow(Dim dim, Interval bounds);

  /// Records that `a` and `b` are equal in every run that succeeds. Expressions that are made later use one of the two.
  /// It learns nothing about data, and no size of an input becomes a number.
  void requireEqual(Dim a, Dim b);
  /// An older expression, as it would be made now.
  static Dim resolved(Dim dim);
  /// Since the last `restart`. Expressions that were made before may then be equal without looking so.
  bool hasNewEqualities() const { return hasNewEqualities_; }
  /// For a model that may have changed: the next `restart` keeps none.
  void forgetEqualities();

  /// Ends the life of every Dim that is not a number, and renews the allowance for a model of that many nodes.
  /// Sizes of inputs that were proved equal stay so.
  void restart(uint64_t nodes);
  /// Whether the allowance is used up. Arithmetic on symbols then gives unknown, so a small model cannot demand much.
  bool isExhausted() const { return steps_ > allowance_; }
  /// A step is about the work of handling one factor. False once the allowance is used up.
  bool spend(uint64_t steps);

  /// For the arithmetic of this folder: the one expression that equals the argument. Terms may be in any order.
  Dim intern(Atom atom);
  Dim intern(std::vector<Term> terms, int64_t constant);

 private:
  /// Twenty times what the most demanding of the published models that were tried needs.
  static constexpr uint64_t kFirstAllowance = uint64_t{1} << 22;

  using Atoms = std::unordered_multimap<uint64_t, std::unique_ptr<Atom>>;

  const Polynomial* internNormal(std::vector<Term> terms, int64_t constant);
  /// Solves `difference == 0` for one of its atoms, if it can.
  void settle(Dim difference);
  void carryEqualities(const Atoms& old);

  /// By owner and slot, each with the bounds that it was made with.
  std::unordered_map<uint64_t, std::pair<Dim, Interval>> dataSymbols_;
  Atoms atoms_;
  std::unordered_multimap<uint64_t, std::unique_ptr<Polynomial>> polynomials_;
  /// The atoms that are proved equal to something else.
  std::vector<const Atom*> settled_;
  bool hasNewEqualities_ = false;
  uint64_t steps_ = 0;
  /// What a model gets whatever its size.
  uint64_t basicAllowance_ = kFirstAllowance;
  uint64_t allowance_ = kFirstAllowance;
};

}  // namespace netlathe
