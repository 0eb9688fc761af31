#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/checked.h"

namespace netlathe {

struct Polynomial;
struct Atom;

enum class Answer : uint8_t { No, Yes, Unknown };

/// Both ends are included. The extremes of int64_t stand for "no bound".
struct Interval {
  int64_t min = std::numeric_limits<int64_t>::min();
  int64_t max = std::numeric_limits<int64_t>::max();
};

/// A symbolic integer: a number, an interned polynomial over symbols, or unknown.
/// Arithmetic on an unknown, and arithmetic that overflows or grows too complex, gives unknown.
class Dim {
 public:
  constexpr Dim() = default;
  constexpr Dim(std::integral auto number) : number_(static_cast<int64_t>(number)) {}  // NOLINT(*-explicit-*)
  explicit constexpr Dim(const Polynomial* polynomial) : polynomial_(polynomial) {}

  /// Equal to nothing, not even itself. Inference turns it into a symbol of the value that it describes.
  static Dim unknown();

  bool isUnknown() const;
  bool isNumber() const { return polynomial_ == nullptr; }
  /// Only for a number.
  int64_t number() const { return number_; }
  std::optional<int64_t> asNumber() const { return isNumber() ? std::optional(number_) : std::nullopt; }
  const Polynomial* polynomial() const { return polynomial_; }
  Interval bounds() const;
  /// Whether it holds a symbol that is not a size of the model's inputs.
  bool dependsOnData() const;
  /// Repeats from run to run, so it may order things.
  uint64_t hash() const;
  /// Such as "2*batch + floor(height/2)"; "?" when unknown. A very long one is "size#12", which no other size is.
  std::string toString() const;
  /// Whether its text is short enough to repeat for each axis of each value.
  bool isBrief() const;
  /// Its text if it is brief, and otherwise as for a very long one.
  std::string label() const;

  /// True only when the two are proved equal; `!=` thus means "not proved equal".
  friend bool operator==(Dim a, Dim b) {
    return a.polynomial_ == b.polynomial_ && a.number_ == b.number_ && (a.isNumber() || !a.isUnknown());
  }

 private:
  const Polynomial* polynomial_ = nullptr;
  int64_t number_ = 0;
};

using Dims = std::vector<Dim>;

Dim operator+(Dim a, Dim b);
Dim operator-(Dim a, Dim b);
Dim operator-(Dim a);
Dim operator*(Dim a, Dim b);
/// Each division assumes that its divisor is not zero, as the operator that divides would fail otherwise.
Dim floorDivide(Dim a, Dim b);
Dim ceilDivide(Dim a, Dim b);
/// Rounds toward zero.
Dim truncatedDivide(Dim a, Dim b);
/// Has the sign of `b`.
Dim floorRemainder(Dim a, Dim b);
Dim minimum(Dim a, Dim b);
Dim maximum(Dim a, Dim b);
/// The size that two sizes broadcast to, given that they can: they are equal, or one is 1.
Dim broadcast(Dim a, Dim b);
/// Of two expressions for one size, the one that says more.
Dim moreTelling(Dim a, Dim b);

Answer isEqual(Dim a, Dim b);
Answer isAtMost(Dim a, Dim b);
inline bool provablyAtMost(Dim a, Dim b) { return isAtMost(a, b) == Answer::Yes; }
inline bool provablyDifferent(Dim a, Dim b) { return isEqual(a, b) == Answer::No; }

Dim product(std::span<const Dim> dims);
Dims toDims(std::span<const int64_t> numbers);
/// Nothing unless every one is a number.
std::optional<Ints> toNumbers(std::span<const Dim> dims);

/// The value of `dim` when each symbol has the value that `valueOf` gives; nothing if one that is needed has none.
std::optional<int64_t> substitute(Dim dim, const std::function<std::optional<int64_t>(Dim symbol)>& valueOf);
/// The symbols in `dim`, each once.
Dims symbolsOf(Dim dim);

}  // namespace netlathe
