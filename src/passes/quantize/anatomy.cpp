#include "passes/quantize/anatomy.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/text.h"
#include "ir/graph.h"

namespace netlathe::quantize {
namespace {

struct Normalization {
  const Value* gain = nullptr;
  const Value* shift = nullptr;
  /// What it normalizes, if others can read that.
  const Value* input = nullptr;
};

const Value* beforeCopies(const Value* value) {
  for (const Node* node; (node = value->producer()) && (node->has(kReshapes) || node->is("Cast"));)
    value = node->input(0);
  return value;
}

/// If `value` is that operator of a constant and something else: the constant, and `value` moves on to the other.
const Value* takeConstantOf(const Value*& value, std::string_view op) {
  const Node* node = value->producedBy(op);
  for (size_t side = 0; node && side < 2; ++side) {
    if (!node->input(side)->constant()) continue;
    value = beforeCopies(node->input(1 - side));
    return node->input(side);
  }
  return nullptr;
}

/// The operand that a node divides by a root.
const Value* dividedByRoot(const Node& node) {
  const auto isRoot = [](const Value* value) { return value->producedBy("Sqrt") != nullptr; };
  if (node.is("Div")) return isRoot(node.input(1)) ? node.input(0) : nullptr;
  for (size_t side = 0; node.is("Mul") && side < 2; ++side) {
    const Node* inverse = node.input(side)->producer();
    if (inverse && inverse->isAnyOf("Reciprocal Div") && isRoot(inverse->inputs().back())) return node.input(1 - side);
  }
  return nullptr;
}

std::optional<Normalization> normalizationOf(const Value* value) {
  value = beforeCopies(value);
  Normalization found;
  found.shift = takeConstantOf(value, "Add");
  found.gain = takeConstantOf(value, "Mul");
  const Node* node = value->producer();
  if (!node || value->resultIndex() != 0) return std::nullopt;
  const std::string_view type = node->op().type;
  if (type == "SkipLayerNormalization") return Normalization{node->input(2), node->input(3), node->output(3)};
  if (type == "SkipSimplifiedLayerNormalization") return Normalization{node->input(2), nullptr, node->output(3)};
  if (type == "EmbedLayerNormalization") return Normalization{node->input(5), node->input(6), node->output(2)};
  if (hasWord("LayerNormalization RMSNormalization SimplifiedLayerNormalization", type)) {
    return Normalization{found.gain ? found.gain : node->input(1), node->input(2), node->input(0)};
  }
  // Before opset 17, the rule layer-norm-by-rows writes it so.
  found.input = node->is("InstanceNormalization") ? node->input(0) : dividedByRoot(*node);
  if (!found.input) return std::nullopt;
  if (const Node* centring = found.input->producedBy("Sub")) found.input = centring->input(0);
  return found;
}

bool readsOpenResidual(const Layer& layer) {
  const auto normalization = layer.role == Role::Product ? normalizationOf(layer.node->input(0)) : std::nullopt;
  if (!normalization || !normalization->input) return false;
  const Value* sum = beforeCopies(normalization->input);
  const auto adds = [](const Use& use) {
    return !use.node->isReturn() && (use.node->is("Add") || use.node->op().type.starts_with("Skip"));
  };
  return std::ranges::any_of(sum->uses(), adds);
}

/// Whether an output can be fed back to an input, as heads of some width.
bool hasCache(const Graph& graph) {
  const auto headWidth = [](const Value* value) {
    return isFloat(value->element()) && value->rank() >= 4 ? value->shape()->back().asNumber() : std::nullopt;
  };
  // Behind an If or a vendor's operator, the sizes of an output may not be known.
  return graph.inputs().size() > 1 && graph.outputs().size() > 1 &&
         std::ranges::any_of(graph.inputs(), [&](const Value* input) {
           return headWidth(input) && std::ranges::any_of(graph.outputs(), [&](const Value* output) {
                    return !output->shape() || headWidth(output) == headWidth(input);
                  });
         });
}

}  // namespace

Anatomy studyAnatomy(const Model& model, std::span<const Weight> weights) {
  Anatomy anatomy;
  uint64_t all = 0;
  uint64_t ofProducts = 0;
  for (const Weight& weight : weights) {
    all += weight.count();
    if (weight.has(Role::Product) || weight.has(Role::Table)) ofProducts += weight.count();
    anatomy.hasTables = anatomy.hasTables || weight.has(Role::Table);
    anatomy.hasOpenResiduals = anatomy.hasOpenResiduals || std::ranges::any_of(weight.layers, readsOpenResidual);
  }
  anatomy.isMostlyProducts = ofProducts > all / 2;
  anatomy.decodes = anatomy.isMostlyProducts && hasCache(*model.mainGraph());
  return anatomy;
}

std::vector<float> normalizedMagnitudes(const Value* value, size_t channels) {
  const auto normalization = normalizationOf(value);
  if (!normalization) return {};
  const auto numbersOf = [channels](const Value* operand, double fallback) {
    const Tensor* tensor = operand ? beforeCopies(operand)->constant() : nullptr;
    const bool fits = tensor && isFloat(tensor->type) && std::cmp_equal(tensor->count(), channels);
    return fits ? tensor->load().toDoubles() : std::vector(channels, fallback);
  };
  const std::vector<double> gains = numbersOf(normalization->gain, 1);
  const std::vector<double> shifts = numbersOf(normalization->shift, 0);
  std::vector<float> magnitudes;
  for (size_t channel = 0; channel < channels; ++channel) {
    const double square = (gains[channel] * gains[channel]) + (shifts[channel] * shifts[channel]);
    if (!std::isfinite(static_cast<float>(square))) return {};
    magnitudes.push_back(static_cast<float>(std::sqrt(square)));
  }
  return magnitudes;
}

bool isLastLayer(const Node& layer) {
  constexpr size_t kFarthest = 6;
  const Value* value = layer.output();
  for (size_t steps = 0; value && steps < kFarthest; ++steps) {
    if (value->isOutput()) return true;
    const Node* next = value->hasOneUse() ? value->uses()[0].node : nullptr;
    if (!next || next->isOpaque() || next->op().definition->multiplyAdds) return false;
    // A residual sum has many other terms.
    if (next->is("Add") && !next->input(0)->constant() && !next->input(1)->constant()) return false;
    value = next->output();
  }
  return false;
}

}  // namespace netlathe::quantize
