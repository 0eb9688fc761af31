#include <array>
#include <numbers>

#include "passes/onnx/build.h"
#include "passes/onnx/decompose/formula.h"
#include "passes/opset/older_forms.h"

namespace netlathe::onnx {
namespace {

bool sumCosines(const Node& node, Patch& patch) {
  const ElementType type = computingType(node.output()->element());
  Value* size = converted(patch, node.input(0), ElementType::Int64);
  Formula formula(patch, type);
  formula.let("p", converted(patch, positionsBelow(patch, size), type)).let("n", converted(patch, size, type));
  formula.number("turn", 2 * std::numbers::pi).number("fewer", node.intAttribute("periodic", 1) == 0 ? 1 : 0);
  formula("angle = Mul(p, Div(#turn, Sub(n, #fewer)))");
  const bool isNew = node.version() >= 29;
  formula.number("a", node.floatAttribute("alpha", isNew ? 0.54F : 25.0F / 46));
  formula.number("b", node.floatAttribute("beta", isNew ? 0.46F : 21.0F / 46));
  Value* y = formula(node.is("HammingWindow") ? "Sub(#a, Mul(Cos(angle), #b))"
                     : node.is("HannWindow")  ? "Sub(0.5, Mul(Cos(angle), 0.5))"
                                              : "Add(Sub(0.42, Mul(Cos(angle), 0.5)), Mul(Cos(Mul(angle, 2)), 0.08))");
  return spellOut(node, patch, converted(patch, y, node.output()->element()));
}

/// The matrices are computed in the graph, so the file does not grow. Their size limits the length.
bool transformByProducts(const Node& node, Patch& patch) {
  constexpr int64_t kLongestTransform = 4096;
  Value* x = node.input(0);
  const Ints fallback{node.version() < 20 ? node.intAttribute("axis", 1) : -2};
  const auto stated = node.input(2) ? node.input(2)->ints() : fallback;
  const auto axis =
      stated && stated->size() == 1 && x->rank() ? checkedAxis(stated->front(), *x->rank()) : std::nullopt;
  if (!axis || *axis + 1 == x->rank() || !x->shape()->back().isNumber()) return false;
  const bool isInverse = node.intAttribute("inverse", 0) != 0;
  const bool isOneSided = node.intAttribute("onesided", 0) != 0;
  const bool restoresReal = isInverse && isOneSided;
  const int64_t given = (*x->shape())[*axis].asNumber().value_or(0);
  if (given < 1 || given > kLongestTransform) return false;
  const auto length =
      node.input(1) ? node.input(1)->scalar() : static_cast<double>(restoresReal ? 2 * (given - 1) : given);
  if (!length || *length < 1 || *length > kLongestTransform) return false;
  const auto points = static_cast<size_t>(*length);

  const ElementType type = computingType(x->element());
  std::vector<double> shares;
  for (size_t index = 0; std::cmp_less(index, given); ++index) {
    // Half of a spectrum also stands for its mirror image.
    const double count = index > (restoresReal ? points / 2 : points - 1) ? 0 : 1;
    shares.push_back((restoresReal && index > 0 && 2 * index < points ? 2 : count) / (isInverse ? *length : 1));
  }
  Formula places(patch, ElementType::Int64);
  places.let("from", withUnitAxes(patch, patch.ints(countingInts(shares.size())), 1)).number("n", *length);
  places.let("to", patch.ints(countingInts(isOneSided && !isInverse ? (points / 2) + 1 : points)));
  Formula formula(patch, type);
  formula.let("steps", converted(patch, places("Mod(Mul(from, to), #n)"), type));
  formula.let("share", patch.constant(Array::fromDoubles(type, {given, 1}, shares)));
  formula.number("step", (isInverse ? 2 : -2) * std::numbers::pi / *length);
  formula("angle = Mul(steps, #step); cos = Mul(Cos(angle), share); sin = Mul(Sin(angle), share)");

  Ints swap = countingInts(*x->rank());
  std::swap(swap[*axis], swap[swap.size() - 2]);
  Value* signal = transpose(patch, converted(patch, x, type), swap);
  formula.let("a", entryOf(patch, signal, 0, -1))("real = MatMul(a, cos); imaginary = MatMul(a, sin)");
  if (x->shape()->back() == 2) {
    formula.let("b", entryOf(patch, signal, 1, -1));
    formula("real = Sub(real, MatMul(b, sin)); imaginary = Add(imaginary, MatMul(b, cos))");
  }
  Values parts{withUnitAxes(patch, formula("real"), 1)};
  if (!restoresReal) parts.push_back(withUnitAxes(patch, formula("imaginary"), 1));
  Value* y = transpose(patch, concat(patch, std::move(parts), -1), swap);
  patch.allowMoreData();
  return spellOut(node, patch, converted(patch, y, x->element()));
}

bool transformFrames(const Node& node, Patch& patch) {
  Value* signal = node.input(0);
  Value* window = node.input(2);
  if (signal->rank() != 3) return false;
  Value* length = window || !node.input(3) ? sizeAt(patch, window ? window : signal, window ? 0 : 1) : node.input(3);
  Formula places(patch, ElementType::Int64);
  places.let("length", converted(patch, length, ElementType::Int64)).let("n", sizeAt(patch, signal, 1));
  places.let("step", converted(patch, node.input(1), ElementType::Int64));
  Value* count = reshapedTo(patch, places("Add(Div(Sub(n, length), step), 1)"), {patch.ints({})});
  places.let("frame", withUnitAxes(patch, positionsBelow(patch, count), 1));
  places.let("offset", positionsBelow(patch, places("length")));
  Value* frames = patch.op("Gather", {signal, places("Add(Mul(frame, step), offset)")}, {{"axis", int64_t{1}}});
  if (window) frames = patch.op("Mul", {frames, withUnitAxes(patch, window, 1)});
  Attributes attributes{{"onesided", node.intAttribute("onesided", 1)}};
  if (patch.versionOf("DFT") < 20) attributes.push_back({"axis", int64_t{2}});
  return spellOut(node, patch, patch.op("DFT", {frames}, std::move(attributes)));
}

constexpr auto kOlderSignals = std::to_array<OlderForm>({
    {{"older-window", Exactness::Rounding, "A window is a sum of cosines", "BlackmanWindow HammingWindow HannWindow",
      sumCosines}},
    {{"older-hamming-window", Exactness::Rounding, "The same, for other coefficients than the old ones",
      "HammingWindow", sumCosines},
     29},
    {{"older-dft", Exactness::Rounding, "DFT is a product with cosines and sines", "DFT", transformByProducts}, 17},
    {{"older-stft", Exactness::Rounding, "STFT is a DFT of gathered frames", "STFT", transformFrames}, 17},
});

}  // namespace

std::span<const OlderForm> olderSignals() { return kOlderSignals; }

}  // namespace netlathe::onnx
