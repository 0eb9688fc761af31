// Constant scales and shifts in a row become as few nodes as they can.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "passes/onnx/affine.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

size_t lengthOf(const Affine& affine) { return std::max(affine.scale.size(), affine.shift.size()); }

/// outer(inner(x)); nothing if they vary along different axes.
std::optional<Affine> composeAffine(const Affine& inner, const Affine& outer) {
  if (inner.axis && outer.axis && (inner.axis != outer.axis || lengthOf(inner) != lengthOf(outer))) return std::nullopt;
  const size_t length = std::max(lengthOf(inner), lengthOf(outer));
  Affine both{inner.input, inner.axis ? inner.axis : outer.axis, std::vector<double>(length),
              std::vector<double>(length)};
  for (size_t index = 0; index < length; ++index) {
    both.scale[index] = inner.scaleAt(index) * outer.scaleAt(index);
    both.shift[index] = (inner.shiftAt(index) * outer.scaleAt(index)) + outer.shiftAt(index);
  }
  return both;
}

/// Before 1.21, ONNX Runtime fuses a BatchNormalization with such a product into a Gemm, whatever the rank.
bool comesFromMatMul(const Value* value) {
  constexpr int kFarthest = 16;
  const Node* node = value->producer();
  for (int step = 0; step < kFarthest && node && (node->has(kReshapes) || node->is("Transpose")); ++step) {
    node = node->input(0)->producer();
  }
  return node && node->is("MatMul");
}

/// One node for both a scale and a shift, where they act on the channels of an image.
Value* asBatchNorm(Patch& patch, const Affine& affine) {
  const Dims* shape = affine.input->shape();
  if (!shape || shape->size() < 4 || !(*shape)[1].isNumber() || affine.input->element() != ElementType::Float32)
    return nullptr;
  if (comesFromMatMul(affine.input)) return nullptr;
  const int64_t channels = (*shape)[1].number();
  constexpr int64_t kMostChannels = 1 << 12;
  if (channels == 0 || channels > kMostChannels ||
      !affine.actsOnChannels(1 - static_cast<int64_t>(shape->size()), channels))
    return nullptr;
  // An attention mask is a sum of extremes that cancel only if it is computed as written.
  const auto isModerate = [](double number) { return std::abs(number) <= 0x1p15; };
  if (channels == 1 || !std::ranges::all_of(affine.scale, isModerate) || !std::ranges::all_of(affine.shift, isModerate))
    return nullptr;
  // Its mean and variance are shared with every other one of that length.
  patch.allowMoreData(2 * packedBytes(ElementType::Float32, channels));
  Values operands{affine.input};
  for (std::vector<double> numbers : {affine.scale, affine.shift, {0.0}, {1.0}}) {
    numbers.resize(static_cast<size_t>(channels), numbers[0]);
    operands.push_back(floatConstant(patch, ElementType::Float32, {channels}, numbers));
  }
  return patch.op("BatchNormalization", operands, {{"epsilon", 0.0F}});
}

/// Whether `part` adds a term that later ones cancel, and that is so large beside `whole` that it rounds the value.
bool cancelsLargeTerm(const Affine& part, const Affine& whole) {
  for (size_t index = 0; index < lengthOf(whole); ++index) {
    const double remaining = std::max(std::abs(whole.scaleAt(index)), std::abs(whole.shiftAt(index)));
    if (std::abs(part.shiftAt(index)) > kLargestTermRatio * remaining) return true;
  }
  return false;
}

bool mergeAffineChain(const Node& node, Patch& patch) {
  constexpr int kLongestChain = 4;
  const Value* operand = node.input(node.input(0)->constant() ? 1 : 0);
  if (!operand->hasOneUse() || !operand->producer() || !mayBeAffine(*operand->producer())) return false;
  std::optional<Affine> whole = matchAffine(node);
  std::vector<Affine> parts;
  int length = 1;
  for (; whole && length < kLongestChain; ++length) {
    const auto inner = soleAffineBefore(whole->input);
    const auto composed = inner && !inner->dwarfsInput() ? composeAffine(*inner, *whole) : std::nullopt;
    if (!composed) break;
    parts.push_back(*std::exchange(whole, composed));
  }
  if (std::ranges::any_of(parts, [&whole](const Affine& part) { return cancelsLargeTerm(part, *whole); })) return false;
  if (length == 1 || !holdsFactors(node.output()->element(), whole->scale)) return false;
  patch.requireFewerNodes();
  Value* merged = whole->scales() && whole->shifts() ? asBatchNorm(patch, *whole) : nullptr;
  return patch.replace(node.output(), merged ? merged : buildAffine(patch, *whole));
}

/// Integers wrap around, so any two constants join. Floats with one varying axis are `mergeAffineChain`'s.
bool mergeIntegerChain(const Node& node, Patch& patch) {
  if (!isInteger(node.output()->element())) return false;
  const size_t outerSide = node.input(0)->constant() ? 0 : 1;
  const Node* inner = soleProducer(node.input(1 - outerSide), node.op().type);
  if (!inner) return false;
  const size_t innerSide = inner->input(0)->constant() ? 0 : 1;
  const Value* first = inner->input(innerSide);
  const Value* second = node.input(outerSide);
  if (!first->constant() || !second->constant() || !first->contents || !second->contents) return false;
  const bool secondIsWider = first->constant()->count() == 1 && first->rank() <= second->rank();
  if (!secondIsWider && !(second->constant()->count() == 1 && second->rank() <= first->rank())) return false;
  const Value* wider = secondIsWider ? second : first;
  const auto single = static_cast<uint64_t>((*(secondIsWider ? first : second)->contents)[0].number());
  Ints joined = *wider->ints();
  for (int64_t& number : joined) {
    const auto bits = static_cast<uint64_t>(number);
    number = static_cast<int64_t>(node.is("Add") ? bits + single : bits * single);
  }
  Value* constant = patch.constant(Array::fromInts(wider->element(), wider->constant()->dims, joined));
  return patch.replace(node, patch.rebuild(node, {inner->input(1 - innerSide), constant}));
}

bool mergeProductScales(const Node& node, Patch& patch) {
  if (!node.input(1)->producer() || !node.input(0)->producer()) return false;
  const auto isPlainScale = [](const std::optional<Affine>& affine) {
    return affine && !affine->axis && !affine->shifts();
  };
  const auto right = soleAffineBefore(node.input(1));
  auto left = isPlainScale(right) ? soleAffineBefore(node.input(0)) : std::nullopt;
  if (!isPlainScale(left)) return false;
  left->scale[0] *= right->scale[0];
  Value* scaled = isHarmlessFactor(node.output()->element(), right->scale[0]) ? buildAffine(patch, *left) : nullptr;
  return scaled && patch.replace(node, patch.rebuild(node, {scaled, right->input}));
}

constexpr std::array kScaleChainRules{
    Rule{"scale-chain", Exactness::Rounding,
         "Constant factors and terms in a row are one factor and one term, or one BatchNormalization",
         "Mul Div Add Sub BatchNormalization", mergeAffineChain},
    Rule{"integer-chain", Exactness::Exact,
         "(x + a) + b = x + (a + b) for integer constants, and the same for products", "Add Mul", mergeIntegerChain},
    Rule{"matmul-scales", Exactness::Rounding, "MatMul(a * s, b * t) = MatMul(a * st, b)", "MatMul",
         mergeProductScales},
};

}  // namespace
}  // namespace onnx

constinit const Pass kScaleChainsPass{.name = "scale-chains",
                                      .summary = "Joins constant factors and terms",
                                      .rules = onnx::kScaleChainRules,
                                      .dialect = "onnx"};

}  // namespace netlathe
