#include "kernels/cast.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "ops/onnx/copies.h"
#include "ops/onnx/elementwise_rules.h"
#include "ops/onnx/families.h"
#include "ops/onnx/real_sizes.h"
#include "ops/onnx/shape_rules.h"
#include "tensor/recipes.h"

namespace netlathe::onnx {
namespace {

ElementType castTarget(const Node& node) {
  return node.input(1) ? node.input(1)->element() : elementAttribute(node, "to");
}

void inferCast(InferContext& context) {
  const ElementType type = castTarget(context.node());
  context.setTensor(0, type, shapeOfInput(context, 0));
  if (type == ElementType::Bool && context.element(0) != type) {
    mapContents(context, [](Dim x) { return negatedTruth(truthOf(isEqual(x, 0))); });
  } else if (context.contents(0)) {
    context.setContents(0, *context.contents(0));
  } else if (const auto reals = isInteger(type) ? realSizes(*context.input(0)) : std::nullopt) {
    Dims contents;
    for (const RealSize& real : *reals) contents.push_back(truncatedDivide(real.numerator, real.denominator));
    context.setContents(0, std::move(contents));
  }
}

Array castToStrings(const Array& input) {
  if (!isInteger(input.type())) decline("runtimes differ on how ", elementName(input.type()), " is spelled");
  Array result(ElementType::String, input.dims());
  std::ranges::transform(input.toInts(), result.strings().begin(), [&](int64_t value) {
    return isSigned(input.type()) ? cat(value) : cat(static_cast<uint64_t>(value));
  });
  return result;
}

double parseCastNumber(const std::string& text, ElementType type) {
  if (isInteger(type)) {
    int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) decline(quote(text), " is not an integer");
    return requireExactInteger(type, static_cast<double>(value));
  }
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty() || end != text.c_str() + text.size() || text.find_first_of("xX(") != std::string::npos) {
    decline(quote(text), " is not a decimal number");
  }
  return value;
}

Array castFromStrings(const Array& input, ElementType type) {
  if (!isInteger(type) && !isFloat(type)) decline("runtimes differ on reading text as ", elementName(type));
  Array numbers(ElementType::Float64, input.dims());
  std::ranges::transform(input.strings(), numbers.as<double>().begin(),
                         [=](const std::string& text) { return parseCastNumber(text, type); });
  return numbers;
}

CastOptions castOptionsOf(const Node& node) {
  CastOptions options{.saturate = node.intAttribute("saturate", 1) != 0};
  const std::string_view mode = node.stringAttribute("round_mode", "up");
  if (mode != "up" && mode != "down" && mode != "nearest") decline("unknown rounding mode ", quote(mode));
  if (mode != "up") options.rounding = mode == "down" ? PowerRounding::Down : PowerRounding::Nearest;
  return options;
}

/// Whether the specification, in every runtime's reading, says what `value` becomes.
bool castIsDefined(const Node& node, double value, ElementType type) {
  // Some runtimes round to the narrowest integers, where others drop the fraction.
  if (isInteger(type)) return fitsInteger(type, value) && (elementBits(type) >= 8 || value == std::trunc(value));
  if (type == ElementType::Float8E8M0) return !std::signbit(value);
  if (type == ElementType::Float8E4M3FNUZ || type == ElementType::Float8E5M2FNUZ) {
    return !std::isinf(value) || node.version() >= 24 || !castOptionsOf(node).saturate;
  }
  return elementBits(type) >= 8 || !std::isnan(value);
}

/// Some runtimes reach the narrow floats by way of f32, and so round twice.
bool mayRoundTwice(ElementType from, ElementType to) {
  return isFloat(to) && elementBits(to) < 32 && elementBits(from) >= 32 && from != ElementType::Float32;
}

Array castNumbers(const Node& node, const Array& input, ElementType type) {
  const bool isTotal = isInteger(type) ? !isFloat(input.type()) : type == ElementType::Bool || elementBits(type) > 8;
  for (const double value : isTotal ? std::vector<double>() : input.toDoubles()) {
    if (!castIsDefined(node, value, type)) decline(value, " has no agreed value as ", elementName(type));
  }
  const CastOptions options = castOptionsOf(node);
  Array result = castArray(input, type, options);
  if (mayRoundTwice(input.type(), type) && result != castArray(castArray(input, ElementType::Float32), type, options)) {
    decline("runtimes differ on whether they round twice");
  }
  return result;
}

void evaluateCast(EvalContext& context) {
  const Node& node = context.node();
  const Array& input = context.input(0);
  const ElementType type = context.datum(1) ? context.input(1).type() : elementAttribute(node, "to");
  if (type == input.type()) return context.setDatum(0, *context.datum(0));
  if (type == ElementType::String) return context.setOutput(0, castToStrings(input));
  if (input.type() != ElementType::String) return context.setOutput(0, castNumbers(node, input, type));
  context.setOutput(0, castNumbers(node, castFromStrings(input, type), type));
}

TensorRef castRecipe(const Node& node) {
  const Value* input = node.input(0);
  const ElementType type = castTarget(node);
  return input->constant() && !mayRoundTwice(input->tensor->type, type) ? castTensor(input->tensor, type) : nullptr;
}

void inferBitCast(InferContext& context) { context.setTensor(0, castTarget(context.node()), shapeOfInput(context, 0)); }

void evaluateBitCast(EvalContext& context) {
  const Array& input = context.input(0);
  Array result(elementAttribute(context.node(), "to"), input.dims());
  const int bits = elementBits(result.type());
  if (bits == 0 || bits != elementBits(input.type())) decline("the two types differ in width");
  std::vector<uint8_t> packed(static_cast<size_t>(packedBytes(input.type(), static_cast<int64_t>(input.count()))));
  packElements(input.type(), input.bytes(), packed);
  if (result.type() == ElementType::Bool && std::ranges::any_of(packed, [](uint8_t byte) { return byte > 1; })) {
    decline("a byte is neither false nor true");
  }
  unpackElements(result.type(), packed, result.bytes());
  context.setOutput(0, std::move(result));
}

constexpr auto kCastOps = std::to_array<OpDef>({
    {"BitCast", kPure | kElementwise | kSteps, inferBitCast, evaluateBitCast},
    {.name = "Cast",
     .traits = kPure | kElementwise | kConverts,
     .infer = inferCast,
     .evaluate = evaluateCast,
     .recipe = castRecipe,
     .copiesOperand = castCopies},
    {"CastLike", kPure | kConverts, inferCast, evaluateCast, castRecipe},
});

}  // namespace

OpDefs castOps() { return kCastOps; }

}  // namespace netlathe::onnx
