#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/cast.h"
#include "kernels/elementwise.h"
#include "kernels/math.h"
#include "kernels/strides.h"
#include "ops/onnx/clashes.h"
#include "ops/onnx/elementwise_rules.h"
#include "ops/onnx/families.h"
#include "ops/onnx/packing.h"
#include "ops/onnx/shape_rules.h"
#include "tensor/recipes.h"

namespace netlathe::onnx {
namespace {

/// Sizes under which the scales broadcast to the data. In blocked quantization, the axis becomes two: the blocks,
/// and the places in a block. `data` then has room for a whole last block.
struct ScaleLayout {
  Ints data;
  Ints scales;
  std::optional<size_t> blockedAxis;
};

std::optional<ScaleLayout> scaleLayoutOf(const Node& node, const Ints& data, const Ints& scales) {
  const int64_t blockSize = node.intAttribute("block_size", 0);
  if (blockSize == 0 && scales.size() <= 1 && checkedCount(scales) == 1) return ScaleLayout{data, {}};
  const std::optional<size_t> axis = checkedAxis(node.intAttribute("axis", 1), data.size());
  if (!axis || blockSize < 0 || node.version() < 13) return std::nullopt;
  const int64_t length = data[*axis];
  if (blockSize == 0) {
    Ints aligned(data.size() - *axis, 1);
    aligned[0] = length;
    return scales == Ints{length} ? std::optional(ScaleLayout{data, aligned}) : std::nullopt;
  }
  ScaleLayout layout{data, data, axis};
  layout.data[*axis] = layout.scales[*axis] = (length / blockSize) + (length % blockSize == 0 ? 0 : 1);
  if (layout.scales != scales) return std::nullopt;
  const auto after = static_cast<ptrdiff_t>(*axis + 1);
  layout.data.insert(layout.data.begin() + after, std::min(blockSize, length));
  layout.scales.insert(layout.scales.begin() + after, 1);
  return layout;
}

/// The scales or zero points in operand `index`, in a form that broadcasts to operand 0. An omitted one is zero.
Array alignedQuantizationOperand(const EvalContext& context, size_t index) {
  if (!context.datum(index)) return {ElementType::Uint8, {}};
  const Ints& dims = context.input(0).dims();
  const Array& operand = context.input(index);
  const std::optional<ScaleLayout> layout = scaleLayoutOf(context.node(), dims, context.input(1).dims());
  if (!layout || operand.count() != context.input(1).count()) decline("the scales do not fit the data");
  Array aligned = operand.reshaped(layout->scales);
  if (!layout->blockedAxis) return aligned;
  Ints padded = dims;
  padded[*layout->blockedAxis] = layout->data[*layout->blockedAxis] * layout->data[*layout->blockedAxis + 1];
  return stridedCopy(broadcastArray(aligned, layout->data), dims, rowMajorStrides(padded));
}

/// The specification ignores the zero point of a float in some places and adds it in others.
void requireZeroForFloats(const Array& zeroPoints, ElementType quantized) {
  if (isFloat(quantized) && std::ranges::any_of(zeroPoints.toDoubles(), [](double zero) { return zero != 0; })) {
    decline("runtimes differ on the zero point of a float");
  }
}

Array quantizeQuotients(const Array& quotients, const Array& zeroPoints, ElementType type) {
  const IntegerRange range = integerRange(type);
  return zipDoubles(quotients, zeroPoints, type, [=](double quotient, double zero) {
    if (std::isnan(quotient)) decline("NaN has no quantized value");
    return std::clamp(math::roundEven(quotient) + zero, static_cast<double>(range.min), static_cast<double>(range.max));
  });
}

void inferQuantizeLinear(InferContext& context) {
  const ElementType fallback = context.input(2) ? context.element(2) : ElementType::Uint8;
  context.setTensor(0, elementAttribute(context.node(), "output_dtype", fallback), shapeOfInput(context, 0));
}

void evaluateQuantizeLinear(EvalContext& context) {
  const Node& node = context.node();
  const Array scales = alignedQuantizationOperand(context, 1);
  const Array zeroPoints = alignedQuantizationOperand(context, 2);
  const ElementType type = elementAttribute(node, "output_dtype", zeroPoints.type());
  const ElementType precision = elementAttribute(node, "precision", scales.type());
  if (!isFloat(precision) || elementBits(precision) < 16) decline("it cannot divide in ", elementName(precision));
  const auto divide = [&](ElementType in) {
    return zipDoubles(context.input(0), scales, in,
                      [=](double x, double scale) { return roundTo(in, x) / roundTo(in, scale); });
  };
  const auto quantize = [&](const Array& quotients) {
    if (!isFloat(type)) return quantizeQuotients(quotients, zeroPoints, type);
    requireZeroForFloats(zeroPoints, type);
    // Adding the zero point turns a negative zero positive, and is left out for the 8-bit floats.
    const bool addsZero = elementBits(type) < 8 && context.datum(2);
    const Array shifted = mapDoubles(quotients, ElementType::Float64, [&](double x) {
      if (!std::isfinite(x)) decline("runtimes differ on quantizing ", x);
      return addsZero ? x + 0 : x;
    });
    return castArray(shifted, type, {.saturate = node.intAttribute("saturate", 1) != 0});
  };
  Array result = quantize(divide(precision));
  if (elementBits(precision) == 16 && result != quantize(divide(ElementType::Float32))) {
    decline("runtimes differ on the precision of the division");
  }
  context.setOutput(0, std::move(result));
}

void inferDequantizeLinear(InferContext& context) {
  const ElementType fallback = context.node().version() < 19 ? ElementType::Float32 : context.element(1);
  context.setTensor(0, elementAttribute(context.node(), "output_dtype", fallback), shapeOfInput(context, 0));
}

void evaluateDequantizeLinear(EvalContext& context) {
  const Array& input = context.input(0);
  const Array scales = alignedQuantizationOperand(context, 1);
  const Array zeroPoints = alignedQuantizationOperand(context, 2);
  requireZeroForFloats(zeroPoints, input.type());
  const Array centred =
      zipDoubles(input, zeroPoints, ElementType::Float32, [](double x, double zero) { return x - zero; });
  const ElementType type = elementAttribute(context.node(), "output_dtype", scales.type());
  context.setOutput(0, zipDoubles(centred, scales, type, [](double x, double scale) { return x * scale; }));
}

TensorRef dequantizeRecipe(const Node& node) {
  const auto isConstant = [](const Value* input) { return !input || input->constant(); };
  if (!std::ranges::all_of(node.inputs(), isConstant)) return nullptr;
  const Tensor& data = *node.input(0)->tensor;
  const Tensor& scales = *node.input(1)->tensor;
  const Tensor* zeroPoints = node.input(2) ? node.input(2)->tensor.get() : nullptr;
  const std::optional<ScaleLayout> layout = scaleLayoutOf(node, data.dims, scales.dims);
  if (!layout || checkedCount(layout->data) != data.count() || !isInteger(data.type) ||
      elementAttribute(node, "output_dtype", scales.type) != scales.type ||
      (zeroPoints && (zeroPoints->count() != scales.count() || zeroPoints->type != data.type))) {
    return nullptr;
  }
  const TensorRef result =
      dequantizedTensor(reshapedTensor(data, layout->data), scales.load().reshaped(layout->scales),
                        zeroPoints ? zeroPoints->load().reshaped(layout->scales) : Array(data.type, {}));
  return result ? reshapedTensor(*result, data.dims) : nullptr;
}

void inferDynamicQuantizeLinear(InferContext& context) {
  context.setTensor(0, ElementType::Uint8, shapeOfInput(context, 0));
  context.setTensor(1, ElementType::Float32, Dims{});
  context.setTensor(2, ElementType::Uint8, Dims{});
}

void evaluateDynamicQuantizeLinear(EvalContext& context) {
  const Array& input = context.input(0);
  float lowest = 0;
  float highest = 0;
  for (const float x : input.as<float>()) {
    lowest = std::min(lowest, x);
    highest = std::max(highest, x);
  }
  constexpr float kSteps = 255;
  const float scale = highest == lowest ? 1 : (highest - lowest) / kSteps;
  if (!std::isnormal(scale)) decline("the range of its operand gives no usable scale");
  const double zero = math::roundEven(std::min(-lowest / scale, kSteps));
  Array zeroPoint = Array::fromDoubles(ElementType::Uint8, {}, std::array{zero});
  const Array quotients = mapDoubles(input, ElementType::Float32, [=](double x) { return x / scale; });
  context.setOutput(0, quantizeQuotients(quotients, zeroPoint, ElementType::Uint8));
  context.setOutput(1, Array::fromDoubles(ElementType::Float32, {}, std::array{double{scale}}));
  context.setOutput(2, std::move(zeroPoint));
}

void inferDequantizePacked(InferContext& context) {
  const Ints sizes = context.node().intsAttribute("shape");
  context.setTensor(0, elementAttribute(context.node(), "output_dtype", ElementType::Float32),
                    checkedCount(sizes) ? std::optional(toDims(sizes)) : std::nullopt);
}

constexpr Traits kQuantization = kPure | kQuantizes;

constexpr auto kQuantizationOps = std::to_array<OpDef>({
    clash::checkedBy(clash::inScales, {"DequantizeLinear", kQuantization, inferDequantizeLinear,
                                       evaluateDequantizeLinear, dequantizeRecipe}),
    {"DequantizePacked", kQuantization, inferDequantizePacked},
    {"DynamicQuantizeLinear", kQuantization | kSteps, inferDynamicQuantizeLinear, evaluateDynamicQuantizeLinear},
    {"Pack", kPure, inferPack, evaluatePack},
    clash::checkedBy(clash::inScales,
                     {"QuantizeLinear", kQuantization | kSteps, inferQuantizeLinear, evaluateQuantizeLinear}),
    {"Unpack", kPure, inferUnpack, evaluateUnpack},
});

}  // namespace

OpDefs quantizationOps() { return kQuantizationOps; }

}  // namespace netlathe::onnx
