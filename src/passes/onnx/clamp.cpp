#include "passes/onnx/clamp.h"

#include <cmath>
#include <limits>

#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"

namespace netlathe::onnx {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// What an omitted upper bound of Clip stands for: it still turns an infinity into a number.
double omittedBound(ElementType type) {
  if (!isFloat(type)) return kUnbounded;
  return type == ElementType::Float64 ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
}

std::optional<double> clipBound(const Node& clip, size_t index, std::string_view name, double omitted) {
  if (clip.input(index)) return clip.input(index)->scalar();
  if (clip.version() >= 11) return omitted;
  return clip.floatAttribute(name, std::copysign(std::numeric_limits<float>::max(), index == 1 ? -1.0F : 1.0F));
}

std::optional<Clamp> uncheckedClamp(const Node& node) {
  if (node.is("Relu")) return Clamp{node.input(0), 0, kUnbounded};
  if (node.is("Clip")) {
    const double omitted = omittedBound(node.input(0)->element());
    const auto low = clipBound(node, 1, "min", -omitted);
    const auto high = clipBound(node, 2, "max", omitted);
    return low && high ? std::optional(Clamp{node.input(0), *low, *high}) : std::nullopt;
  }
  for (size_t side = 0; side < 2 && node.inputs().size() == 2 && (node.is("Max") || node.is("Min")); ++side) {
    Value* x = node.input(1 - side);
    if (const auto bound = numberBeside(node.input(side), x)) {
      return node.is("Max") ? Clamp{x, *bound, kUnbounded} : Clamp{x, -kUnbounded, *bound};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Clamp> matchClamp(const Node* node) {
  const auto clamp = node ? uncheckedClamp(*node) : std::nullopt;
  if (!clamp || !(clamp->low <= clamp->high)) return std::nullopt;
  const auto isExact = [&clamp](double bound) {
    return isFloat(clamp->input->element()) || std::isinf(bound) || std::abs(bound) < 0x1p53;
  };
  return isExact(clamp->low) && isExact(clamp->high) ? clamp : std::nullopt;
}

Value* clamped(Patch& patch, const Clamp& clamp) {
  const ElementType type = clamp.input->element();
  if (clamp.low == 0 && clamp.high == kUnbounded) {
    return mayMake(patch, "Relu", type) ? patch.op("Relu", {clamp.input}) : nullptr;
  }
  // Runtimes have Clip for f64 only from opset 12 on.
  if (!mayMake(patch, "Clip", type) || (type == ElementType::Float64 && patch.versionOf("Clip") < 12)) return nullptr;
  if (patch.versionOf("Clip") < 11) {
    return patch.op("Clip", {clamp.input},
                    {{"min", static_cast<float>(clamp.low)}, {"max", static_cast<float>(clamp.high)}});
  }
  const auto operand = [&](double bound, double omitted) {
    return bound == omitted ? nullptr : patch.scalar(type, bound);
  };
  return patch.op("Clip",
                  {clamp.input, operand(clamp.low, -omittedBound(type)), operand(clamp.high, omittedBound(type))});
}

}  // namespace netlathe::onnx
