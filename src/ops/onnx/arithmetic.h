#pragma once

// What the operators of two operands do with one pair of elements, in each of the three ways to hold an element.

#include <cstdint>

#include "base/element_type.h"
#include "symbolic/dim.h"

namespace netlathe::onnx {

/// Each function may be missing, and the first two may decline.
struct Arithmetic {
  double (*onFloats)(double a, double b) = nullptr;
  /// Also for booleans. The result wraps around to the type.
  int64_t (*onIntegers)(int64_t a, int64_t b, ElementType type) = nullptr;
  Dim (*onDims)(Dim a, Dim b) = nullptr;
  /// The result is a boolean, whatever the operands are.
  bool compares = false;
};

extern const Arithmetic kAddition;
extern const Arithmetic kSubtraction;
extern const Arithmetic kMultiplication;
extern const Arithmetic kDivision;
extern const Arithmetic kFlooredRemainder;
extern const Arithmetic kTruncatedRemainder;
extern const Arithmetic kMinimum;
extern const Arithmetic kMaximum;
extern const Arithmetic kPower;
/// `a`, times `b` if `a` is negative.
extern const Arithmetic kNegativeSlope;

extern const Arithmetic kIsEqual;
extern const Arithmetic kIsLess;
extern const Arithmetic kIsLessOrEqual;
extern const Arithmetic kIsGreater;
extern const Arithmetic kIsGreaterOrEqual;

extern const Arithmetic kLogicalAnd;
extern const Arithmetic kLogicalOr;
extern const Arithmetic kLogicalXor;
extern const Arithmetic kBitwiseAnd;
extern const Arithmetic kBitwiseOr;
extern const Arithmetic kBitwiseXor;
extern const Arithmetic kLeftShift;
extern const Arithmetic kRightShift;

}  // namespace netlathe::onnx
