#pragma once

// What the rules that spell an operator out share. Each function takes null, and gives null when it fails.

#include <string_view>

#include "passes/onnx/pattern.h"

namespace netlathe::onnx {

/// Writes formulas over named values and numbers. The numbers have one element type.
class Formula {
 public:
  Formula(Patch& patch, ElementType type) : patch_(patch), type_(type) {}
  /// With operand 0 as `x`.
  Formula(Patch& patch, const Node& node) : Formula(patch, node.input(0)->element()) { let("x", node.input(0)); }

  /// Both take the place of what had that name.
  Formula& let(std::string_view name, Value* value) { return bind({name, value}); }
  Formula& number(std::string_view name, double number) { return bind({name, nullptr, number}); }

  /// Expressions as in pattern.h, between semicolons. Each may start with "name = ". Gives the last.
  Value* operator()(std::string_view script);

 private:
  Formula& bind(const Match::Binding& binding);

  Patch& patch_;
  ElementType type_;
  Match names_;
};

/// Replaces result 0, provided that nothing reads the others.
bool spellOut(const Node& node, Patch& patch, Value* result);
/// Replaces each result that is read.
bool spellOutAll(const Node& node, Patch& patch, const Values& results);

/// f64, or f32 for anything narrower.
ElementType computingType(ElementType type);
Value* converted(Patch& patch, Value* x, ElementType type);

/// A constant in place of an integer tensor whose elements are known.
Value* settled(Patch& patch, Value* x);
/// The size of `x` along `axis`, which may count from the end: as an i64 scalar, and as a vector of one.
Value* sizeAt(Patch& patch, Value* x, int64_t axis);
Value* sizeAlong(Patch& patch, Value* x, int64_t axis);
/// The slice at `index` of `axis`, without that axis.
Value* entryOf(Patch& patch, Value* x, int64_t index, int64_t axis = 0);
/// `parts` are i64 vectors that add up to a Reshape's target.
Value* reshapedTo(Patch& patch, Value* x, Values parts);
/// `x` with so many more axes of size 1 at its end. Its rank must be known.
Value* withUnitAxes(Patch& patch, Value* x, size_t count);
/// The i64 vector 0, 1, ... of a length that the scalar `count` gives; a constant if that is known.
Value* positionsBelow(Patch& patch, Value* count);
inline Value* positionsAlong(Patch& patch, Value* x, int64_t axis) {
  return positionsBelow(patch, sizeAt(patch, x, axis));
}
/// Indices into an axis of the scalar `size`, with the negative ones counted from the front.
Value* countedFromFront(Patch& patch, Value* indices, Value* size);

/// From `first` on, with `step` between them.
Ints countingInts(size_t count, int64_t first = 0, int64_t step = 1);

}  // namespace netlathe::onnx
