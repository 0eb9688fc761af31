#pragma once

// Expressions over ONNX operators, as text, to find in a graph or to add to a patch.
//
//   Add(a, b)          that operator with exactly these operands, in either order if it commutes
//   x                  any value; the same one wherever the name is repeated
//   s:Sqrt(x)          names a result
//   0.5   ~0.7071068   a constant that enlarges nothing and holds that number; with ~, up to rounding in its type
//   #c                 such a constant of any number
//   Neg(x) | x         the first that leads to a match
//   ReduceSum(x, ...)  further operands may follow
//   Product(k, a, b)   k * a * b, however Mul, Div by a constant, Neg and small powers spell it; k is one of the
//                      three forms of a number

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "rewrite/patch.h"

namespace netlathe::onnx {

/// What the names of a pattern stand for.
struct Match {
  struct Binding {
    std::string_view name;
    Value* value = nullptr;
    double number = 0;
  };
  std::vector<Binding> bindings;

  const Binding* find(std::string_view name) const;
  /// Null for a name in an alternative that was not taken.
  Value* operator[](std::string_view name) const { return find(name) ? find(name)->value : nullptr; }
  double number(std::string_view name, double fallback = 0) const { return find(name) ? find(name)->number : fallback; }
};

struct PatternTerm {
  enum class Kind : uint8_t { Any, Number, RoundedNumber, AnyNumber, Operator, Product, Choice };
  Kind kind = Kind::Any;
  std::string_view name;
  std::string_view op;
  double number = 0;
  bool takesMore = false;
  std::vector<PatternTerm> operands;
};

class Pattern {
 public:
  /// `text` is well formed, and outlives the pattern.
  explicit Pattern(std::string_view text);

  /// Nothing else may read what the nodes inside the pattern compute, so that a rewrite removes them all.
  std::optional<Match> match(const Node& node) const { return match(node.output()); }
  std::optional<Match> match(Value* value) const;

 private:
  PatternTerm root_;
};

/// New nodes for an expression of operators, names and numbers, all of which compute in `type`.
/// Null if a runtime would lack a kernel.
Value* build(Patch& patch, std::string_view expression, const Match& names, ElementType type);

/// Replaces the node's result by `expression`, if it matches `pattern`.
bool rewrite(const Node& node, Patch& patch, const Pattern& pattern, std::string_view expression);

/// Whether `actual` is `wanted`, up to the rounding of a few steps in the float type `type`.
bool isRoundingOf(double actual, double wanted, ElementType type);

/// The number in a constant that repeats one, and that does not enlarge `beside` when they are broadcast.
std::optional<double> numberBeside(const Value* constant, const Value* beside);

}  // namespace netlathe::onnx
