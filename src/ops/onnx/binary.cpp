#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "kernels/elementwise.h"
#include "kernels/math.h"
#include "kernels/movement.h"
#include "kernels/strides.h"
#include "ops/onnx/arithmetic.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/elementwise_rules.h"
#include "ops/onnx/families.h"
#include "ops/onnx/shape_rules.h"
#include "tensor/recipes.h"

namespace netlathe::onnx {
namespace {

/// Of operands that must agree, from `first` on: one of them may be known while another is not.
ElementType sharedElement(const InferContext& context, size_t first) {
  for (size_t index = first; index < context.node().inputs().size(); ++index) {
    if (context.element(index) != ElementType::Undefined) return context.element(index);
  }
  return ElementType::Undefined;
}

/// Applies `arithmetic` to all operands, from the left.
void inferFoldedContents(InferContext& context, const Arithmetic& arithmetic) {
  const size_t count = context.node().inputs().size();
  if (!arithmetic.onDims ||
      std::ranges::none_of(context.node().inputs(), [](const Value* input) { return input && input->contents; }))
    return;
  const std::optional<Ints> dims = followedShape(context);
  if (!dims) return;
  Dims contents = broadcastContents(context, 0, *dims);
  for (size_t index = 1; index < count; ++index) {
    std::ranges::transform(contents, broadcastContents(context, index, *dims), contents.begin(), arithmetic.onDims);
  }
  context.setContents(0, std::move(contents));
}

void inferFolded(InferContext& context, const Arithmetic& arithmetic) {
  context.setTensor(0, arithmetic.compares ? ElementType::Bool : sharedElement(context, 0), broadcastInputs(context));
  inferFoldedContents(context, arithmetic);
}

Array combineArrays(const Array& a, const Array& b, const Arithmetic& arithmetic) {
  const ElementType type = a.type();
  const ElementType result = arithmetic.compares ? ElementType::Bool : type;
  if (isFloat(type) ? !arithmetic.onFloats : !arithmetic.onIntegers)
    decline("it is not defined on ", elementName(type));
  if (isFloat(type)) return zipDoubles(a, b, result, arithmetic.onFloats);
  return zipInts(a, b, result, [&](int64_t x, int64_t y) { return arithmetic.onIntegers(x, y, type); });
}

Array foldOperands(EvalContext& context, const Arithmetic& arithmetic) {
  reserveBroadcast(context);
  const size_t count = context.node().inputs().size();
  if (count == 1) return context.input(0);
  Array result = combineArrays(context.input(0), context.input(1), arithmetic);
  for (size_t index = 2; index < count; ++index) {
    context.spend(result.count());
    result = combineArrays(result, context.input(index), arithmetic);
  }
  return result;
}

template <const Arithmetic& kArithmetic>
void inferBinary(InferContext& context) {
  inferFolded(context, kArithmetic);
}

template <const Arithmetic& kArithmetic>
void evaluateBinary(EvalContext& context) {
  context.setOutput(0, foldOperands(context, kArithmetic));
}

void inferBroadcast(InferContext& context) { inferFolded(context, {}); }

void evaluateMean(EvalContext& context) {
  const Array sum = foldOperands(context, kAddition);
  const auto count = static_cast<double>(context.node().inputs().size());
  context.setOutput(0, mapDoubles(sum, sum.type(), [=](double x) { return x / count; }));
}

const Arithmetic& remainderOf(const Node& node) {
  return node.intAttribute("fmod", 0) == 0 ? kFlooredRemainder : kTruncatedRemainder;
}

void inferMod(InferContext& context) { inferFolded(context, remainderOf(context.node())); }

void evaluateMod(EvalContext& context) {
  const Arithmetic& remainder = remainderOf(context.node());
  if (isFloat(context.input(0).type()) && &remainder == &kFlooredRemainder && context.node().version() < 28) {
    decline("floats need fmod=1 in this version");
  }
  context.setOutput(0, foldOperands(context, remainder));
}

void evaluateBitShift(EvalContext& context) {
  const std::string_view direction = context.node().stringAttribute("direction", "");
  if (direction != "LEFT" && direction != "RIGHT") decline("unknown direction ", quote(direction));
  context.setOutput(0, foldOperands(context, direction == "LEFT" ? kLeftShift : kRightShift));
}

void evaluateEqual(EvalContext& context) {
  if (context.input(0).type() != ElementType::String) return evaluateBinary<kIsEqual>(context);
  Array result(ElementType::Bool, reserveBroadcast(context));
  const Array a = broadcastArray(context.input(0), result.dims());
  const Array b = broadcastArray(context.input(1), result.dims());
  std::ranges::transform(a.strings(), b.strings(), result.bytes().begin(), std::ranges::equal_to{});
  context.setOutput(0, std::move(result));
}

void inferPow(InferContext& context) {
  context.setTensor(0, context.element(0), broadcastInputs(context));
  inferFoldedContents(context, kPower);
}

void evaluatePow(EvalContext& context) {
  const ElementType type = context.input(0).type();
  if (isFloat(type)) return evaluateBinary<kPower>(context);
  reserveBroadcast(context);
  context.setOutput(0, zipDoubles(context.input(0), context.input(1), type, [=](double base, double exponent) {
                      if (exponent < 0) decline("runtimes differ on a negative power of an integer");
                      return requireExactInteger(type, math::pow(base, exponent));
                    }));
}

void evaluatePRelu(EvalContext& context) {
  if (reserveBroadcast(context) != context.input(0).dims()) decline("the slope does not broadcast to the input");
  evaluateBinary<kNegativeSlope>(context);
}

void inferWhere(InferContext& context) {
  context.setTensor(0, sharedElement(context, 1), broadcastInputs(context));
  const std::optional<Ints> dims = context.contents(1) || context.contents(2) ? followedShape(context) : std::nullopt;
  if (!dims) return;
  const Dims conditions = broadcastContents(context, 0, *dims);
  const Dims others = broadcastContents(context, 2, *dims);
  Dims contents = broadcastContents(context, 1, *dims);
  for (size_t index = 0; index < contents.size(); ++index) {
    if (conditions[index] == 1 || contents[index] == others[index]) continue;
    contents[index] = conditions[index] == 0 ? others[index] : Dim::unknown();
  }
  context.setContents(0, std::move(contents));
}

void evaluateWhere(EvalContext& context) {
  const Ints dims = reserveBroadcast(context);
  const Array conditions = broadcastArray(context.input(0), dims);
  const Array chosen = broadcastArray(context.input(1), dims);
  Array result = broadcastArray(context.input(2), dims);
  for (size_t index = 0; index < result.count(); ++index) {
    if (conditions.bytes()[index] != 0) copyElements(result, index, chosen, index);
  }
  context.setOutput(0, std::move(result));
}

/// A weight times a factor that is small enough to hold in memory.
TensorRef productRecipe(const Node& node) {
  constexpr int64_t kLargestFactor = int64_t{1} << 18;
  const Value* weight = node.input(0);
  const Value* factor = node.input(1);
  if (!weight->constant() || !factor->constant()) return nullptr;
  if (weight->tensor->count() < factor->tensor->count()) std::swap(weight, factor);
  const Tensor& small = *factor->tensor;
  if (!isFloat(small.type) || small.type != weight->tensor->type || small.count() > kLargestFactor) return nullptr;
  const std::optional<Ints> dims = broadcastDims(weight->tensor->dims, small.dims);
  if (!dims || checkedCount(*dims) != weight->tensor->count()) return nullptr;
  return scaledTensor(reshapedTensor(*weight->tensor, *dims), small.load());
}

constexpr Traits kBinary = kPure | kBroadcasting;
constexpr Traits kSymmetric = kBinary | kCommutative;

template <const Arithmetic& kArithmetic>
constexpr OpDef binaryOp(std::string_view name, Traits traits) {
  return {name, traits, inferBinary<kArithmetic>, evaluateBinary<kArithmetic>};
}

constexpr auto kBinaryOps = std::to_array<OpDef>({
    binaryOp<kAddition>("Add", kSymmetric | kAdds),
    binaryOp<kLogicalAnd>("And", kSymmetric),
    {"BitShift", kBinary, inferBroadcast, evaluateBitShift},
    binaryOp<kBitwiseAnd>("BitwiseAnd", kSymmetric),
    binaryOp<kBitwiseOr>("BitwiseOr", kSymmetric),
    binaryOp<kBitwiseXor>("BitwiseXor", kSymmetric),
    binaryOp<kDivision>("Div", kBinary),
    {"Equal", kSymmetric | kSteps, inferBinary<kIsEqual>, evaluateEqual},
    binaryOp<kIsGreater>("Greater", kBinary | kCompares),
    binaryOp<kIsGreaterOrEqual>("GreaterOrEqual", kBinary | kCompares),
    binaryOp<kIsLess>("Less", kBinary | kCompares),
    binaryOp<kIsLessOrEqual>("LessOrEqual", kBinary | kCompares),
    // The order of the operands of Max and Min decides the sign of a zero.
    binaryOp<kMaximum>("Max", kBinary),
    {"Mean", kBinary | kRoundsFreely, inferBroadcast, evaluateMean},
    binaryOp<kMinimum>("Min", kBinary),
    {"Mod", kBinary | kSteps, inferMod, evaluateMod},
    {"Mul", kSymmetric, inferBinary<kMultiplication>, evaluateBinary<kMultiplication>, productRecipe},
    binaryOp<kLogicalOr>("Or", kSymmetric),
    // Only the slope should grow, but runtimes broadcast both ways.
    clash::checkedBy(clash::inTrailingParameters, {"PRelu", kBinary, inferBroadcast, evaluatePRelu}),
    {"Pow", kBinary | kRoundsFreely, inferPow, evaluatePow},
    binaryOp<kSubtraction>("Sub", kBinary | kAdds),
    binaryOp<kAddition>("Sum", kBinary | kAdds | kRoundsFreely),
    {"Where", kBinary, inferWhere, evaluateWhere},
    binaryOp<kLogicalXor>("Xor", kSymmetric),
});

}  // namespace

OpDefs binaryOps() { return kBinaryOps; }

}  // namespace netlathe::onnx
