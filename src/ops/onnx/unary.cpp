#include <array>
#include <cmath>
#include <cstdint>

#include "kernels/elementwise.h"
#include "kernels/math.h"
#include "ops/onnx/elementwise_rules.h"
#include "ops/onnx/families.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

/// Applies the function for the operand's kind of number.
void mapNumbers(EvalContext& context, double (*onFloat)(double), int64_t (*onInteger)(int64_t, ElementType)) {
  const Array& x = context.input(0);
  if (isFloat(x.type())) return mapFloats(context, onFloat);
  context.setOutput(0, mapInts(x, x.type(), [&](int64_t value) { return onInteger(value, x.type()); }));
}

int64_t wrappingNegate(int64_t x) { return static_cast<int64_t>(0 - static_cast<uint64_t>(x)); }

void evaluateNeg(EvalContext& context) {
  mapNumbers(context, [](double x) { return -x; }, [](int64_t x, ElementType) { return wrappingNegate(x); });
}

void evaluateAbs(EvalContext& context) {
  mapNumbers(
      context, [](double x) { return std::abs(x); },
      [](int64_t x, ElementType type) { return isLessAs(type, x, 0) ? wrappingNegate(x) : x; });
}

void evaluateSign(EvalContext& context) {
  if (elementBits(context.input(0).type()) == 16 && isFloat(context.input(0).type())) {
    for (const double x : context.input(0).toDoubles()) {
      if (std::isnan(x)) decline("runtimes differ on the sign of a 16-bit NaN");
    }
  }
  mapNumbers(
      context, [](double x) { return std::isnan(x) ? x : int{x > 0} - int{x < 0}; },
      [](int64_t x, ElementType type) { return isLessAs(type, x, 0) ? -1 : int64_t{x != 0}; });
}

template <int64_t kMask>
void evaluateFlipBits(EvalContext& context) {
  const Array& x = context.input(0);
  context.setOutput(0, mapInts(x, x.type(), [](int64_t value) { return value ^ kMask; }));
}

void evaluateIsNan(EvalContext& context) {
  context.setOutput(0,
                    mapDoubles(context.input(0), ElementType::Bool, [](double x) { return std::isnan(x) ? 1.0 : 0; }));
}

void evaluateIsInf(EvalContext& context) {
  const bool negative = context.node().intAttribute("detect_negative", 1) != 0;
  const bool positive = context.node().intAttribute("detect_positive", 1) != 0;
  context.setOutput(0, mapDoubles(context.input(0), ElementType::Bool,
                                  [=](double x) { return std::isinf(x) && (x < 0 ? negative : positive) ? 1.0 : 0; }));
}

void inferPredicate(InferContext& context) { context.setTensor(0, ElementType::Bool, shapeOfInput(context, 0)); }

template <Dim (*kFunction)(Dim)>
void inferUnaryContents(InferContext& context) {
  inferSameAsInput(context);
  mapContents(context, kFunction);
}

Dim negatedDim(Dim x) { return -x; }
Dim absoluteDim(Dim x) { return maximum(x, -x); }
Dim signOfDim(Dim x) { return maximum(minimum(x, 1), -1); }

double roundDown(double x) { return std::floor(x); }
double roundUp(double x) { return std::ceil(x); }
double squareRoot(double x) { return std::sqrt(x); }
double reciprocal(double x) { return 1 / x; }

constexpr Traits kExactUnary = kPure | kElementwise;
constexpr Traits kInexactUnary = kExactUnary | kRoundsFreely;

constexpr auto kUnaryOps = std::to_array<OpDef>({
    {"Abs", kExactUnary | kIdempotent, inferUnaryContents<absoluteDim>, evaluateAbs},
    {"Acos", kInexactUnary, inferSameAsInput, evaluateFloats<math::acos>},
    {"Acosh", kInexactUnary, inferSameAsInput, evaluateFloats<math::acosh>},
    {"Asin", kInexactUnary, inferSameAsInput, evaluateFloats<math::asin>},
    {"Asinh", kInexactUnary, inferSameAsInput, evaluateFloats<math::asinh>},
    {"Atan", kInexactUnary, inferSameAsInput, evaluateFloats<math::atan>},
    {"Atanh", kInexactUnary, inferSameAsInput, evaluateFloats<math::atanh>},
    {"BitwiseNot", kExactUnary | kInvolution, inferSameAsInput, evaluateFlipBits<-1>},
    {"Ceil", kExactUnary | kIdempotent | kSteps, inferSameAsInput, evaluateFloats<roundUp>},
    {"Cos", kInexactUnary, inferSameAsInput, evaluateFloats<math::cos>},
    {"Cosh", kInexactUnary, inferSameAsInput, evaluateFloats<math::cosh>},
    {"Erf", kInexactUnary, inferSameAsInput, evaluateFloats<math::erf>},
    {"Exp", kInexactUnary, inferSameAsInput, evaluateFloats<math::exp>},
    {"Expm1", kInexactUnary, inferSameAsInput, evaluateFloats<math::expm1>},
    {"Floor", kExactUnary | kIdempotent | kSteps, inferSameAsInput, evaluateFloats<roundDown>},
    {"IsInf", kExactUnary, inferPredicate, evaluateIsInf},
    {"IsNaN", kExactUnary, inferPredicate, evaluateIsNan},
    {"Log", kInexactUnary, inferSameAsInput, evaluateFloats<math::log>},
    {"Log1p", kInexactUnary, inferSameAsInput, evaluateFloats<math::log1p>},
    {"Neg", kExactUnary | kInvolution, inferUnaryContents<negatedDim>, evaluateNeg},
    {"Not", kExactUnary | kInvolution, inferUnaryContents<negatedTruth>, evaluateFlipBits<1>},
    {"Reciprocal", kExactUnary, inferSameAsInput, evaluateFloats<reciprocal>},
    {"Round", kExactUnary | kIdempotent | kSteps, inferSameAsInput, evaluateFloats<math::roundEven>},
    {"Sign", kExactUnary | kIdempotent | kCompares, inferUnaryContents<signOfDim>, evaluateSign},
    {"Sin", kInexactUnary, inferSameAsInput, evaluateFloats<math::sin>},
    {"Sinh", kInexactUnary, inferSameAsInput, evaluateFloats<math::sinh>},
    {"Sqrt", kExactUnary, inferSameAsInput, evaluateFloats<squareRoot>},
    {"Tan", kInexactUnary, inferSameAsInput, evaluateFloats<math::tan>},
    {"Tanh", kInexactUnary, inferSameAsInput, evaluateFloats<math::tanh>},
});

}  // namespace

OpDefs unaryOps() { return kUnaryOps; }

}  // namespace netlathe::onnx
