#include "ops/onnx/real_sizes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string_view>
#include <utility>

#include "ops/onnx/accessors.h"

namespace netlathe::onnx {
namespace {

using RealSizes = std::vector<RealSize>;

constexpr int64_t kLargestExactFloat = int64_t{1} << 24;
/// Of a denominator.
constexpr int64_t kLargestRealFactor = 1024;
/// The most values that one question may visit, and the longest chain of them.
constexpr int kMaxRealSteps = 256;
constexpr int kMaxRealDepth = 32;

bool floatHoldsExactly(Dim whole) {
  const Interval bounds = whole.bounds();
  return bounds.min >= -kLargestExactFloat && bounds.max <= kLargestExactFloat;
}

std::optional<RealSize> realFraction(Dim numerator, Dim denominator) {
  if (!floatHoldsExactly(numerator) || !floatHoldsExactly(denominator) || denominator == 0) return std::nullopt;
  const bool isBinary = denominator.isNumber() && denominator.number() > 0 &&
                        std::has_single_bit(static_cast<uint64_t>(denominator.number()));
  return RealSize{numerator, denominator, !isBinary};
}

std::optional<RealSize> realConstant(double value) {
  for (int64_t denominator = 1; denominator <= kLargestRealFactor; denominator *= 2) {
    const double numerator = value * static_cast<double>(denominator);
    if (numerator == std::floor(numerator) && std::abs(numerator) <= kLargestExactFloat) {
      return RealSize{static_cast<int64_t>(numerator), denominator};
    }
  }
  return std::nullopt;
}

std::optional<RealSize> combineReals(std::string_view operation, RealSize a, RealSize b) {
  if (a.isRounded || b.isRounded) return std::nullopt;
  if (operation == "Div") return realFraction(a.numerator * b.denominator, b.numerator * a.denominator);
  if (operation == "Mul") return realFraction(a.numerator * b.numerator, a.denominator * b.denominator);
  const Dim denominator = maximum(a.denominator, b.denominator);
  const Dim left = a.numerator * floorDivide(denominator, a.denominator);
  const Dim right = b.numerator * floorDivide(denominator, b.denominator);
  if (operation == "Add") return realFraction(left + right, denominator);
  if (operation == "Sub") return realFraction(left - right, denominator);
  return realFraction(operation == "Min" ? minimum(left, right) : maximum(left, right), denominator);
}

template <typename Function>
std::optional<RealSizes> eachReal(size_t count, Function realAt) {
  RealSizes reals;
  for (size_t index = 0; index < count; ++index) {
    const std::optional<RealSize> real = realAt(index);
    if (!real) return std::nullopt;
    reals.push_back(*real);
  }
  return reals;
}

/// Either may be one element, which then meets each of the other.
std::optional<RealSizes> combineEach(std::string_view operation, const std::optional<RealSizes>& a,
                                     const std::optional<RealSizes>& b) {
  if (!a || !b || a->empty() || b->empty()) return std::nullopt;
  const size_t count = std::max(a->size(), b->size());
  if (a->size() != b->size() && std::min(a->size(), b->size()) != 1) return std::nullopt;
  return eachReal(count,
                  [&](size_t at) { return combineReals(operation, (*a)[at % a->size()], (*b)[at % b->size()]); });
}

class RealFollower {
 public:
  std::optional<RealSizes> follow(const Value* value) {
    if (!value || ++steps_ > kMaxRealSteps || depth_ == kMaxRealDepth) return std::nullopt;
    const bool isWide = value->element() == ElementType::Float32 || value->element() == ElementType::Float64;
    const Dim count = isWide && value->shape() ? product(*value->shape()) : Dim::unknown();
    if (!count.isNumber() || count.number() > kMaxContents) return std::nullopt;
    if (const TensorRef tensor = knownTensor(*value)) {
      const std::vector<double> values = tensor->load().toDoubles();
      return eachReal(values.size(), [&](size_t at) { return realConstant(values[at]); });
    }
    if (!value->producer() || value->producer()->isOpaque() || !value->producer()->op().isStandard) return std::nullopt;
    ++depth_;
    std::optional<RealSizes> reals = followProducer(*value->producer());
    --depth_;
    // A broadcast along several axes, or a reduction along some, gives another number of elements.
    return reals && count == reals->size() ? reals : std::nullopt;
  }

 private:
  std::optional<RealSizes> followProducer(const Node& node) {
    const std::string_view type = node.op().type;
    if (type == "Cast" && node.input(0)->contents) {
      const Dims& wholes = *node.input(0)->contents;
      return eachReal(wholes.size(), [&](size_t at) { return realFraction(wholes[at], 1); });
    }
    std::optional<RealSizes> reals = follow(node.input(0));
    if (!reals || type == "Cast" || node.has(kReshapes)) return reals;
    if (type == "Floor" || type == "Ceil") {
      const auto divide = type == "Floor" ? floorDivide : ceilDivide;
      return eachReal(reals->size(), [&](size_t at) {
        return realFraction(divide((*reals)[at].numerator, (*reals)[at].denominator), 1);
      });
    }
    if (type == "Add" || type == "Sub" || type == "Mul" || type == "Div" || type == "Min" || type == "Max") {
      for (size_t index = 1; reals && index < node.inputs().size(); ++index)
        reals = combineEach(type, reals, follow(node.input(index)));
      return reals;
    }
    if (type == "Clip" && node.attributes.empty()) {
      if (node.input(1)) reals = combineEach("Max", reals, follow(node.input(1)));
      return node.input(2) ? combineEach("Min", reals, follow(node.input(2))) : reals;
    }
    if ((type == "ReduceMin" || type == "ReduceMax") && !reals->empty()) {
      std::optional<RealSizes> extreme = RealSizes{reals->front()};
      for (const RealSize& real : *reals)
        extreme = combineEach(type == "ReduceMin" ? "Min" : "Max", extreme, RealSizes{real});
      return extreme;
    }
    return type == "Concat" && node.output()->rank() == 1 ? followConcat(node, std::move(*reals)) : std::nullopt;
  }

  std::optional<RealSizes> followConcat(const Node& node, RealSizes first) {
    for (const Value* operand : node.inputs().subspan(1)) {
      const std::optional<RealSizes> part = follow(operand);
      if (!part) return std::nullopt;
      first.insert(first.end(), part->begin(), part->end());
    }
    return first;
  }

  int steps_ = 0;
  int depth_ = 0;
};

}  // namespace

std::optional<RealSizes> realSizes(const Value& value) { return RealFollower().follow(&value); }

}  // namespace netlathe::onnx
