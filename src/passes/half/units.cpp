#include "passes/half/units.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "base/text.h"
#include "ir/traversal.h"
#include "ops/onnx/scan_layout.h"

namespace netlathe::half {
namespace {

constexpr uint32_t kNoUnit = UINT32_MAX;
constexpr std::string_view kNoHalfForm = "no f16 form";

/// ONNX Runtime's own operators whose floats have one type, apart from statistics.
constexpr std::string_view kVendorOperatorsWithHalfForm =
    "Attention BiasGelu FastGelu FusedMatMul GatherBlockQuantized Gelu GroupQueryAttention MatMulNBits "
    "MultiHeadAttention QuickGelu RotaryEmbedding SimplifiedLayerNormalization SkipLayerNormalization "
    "SkipSimplifiedLayerNormalization";

bool readsAnyFloat(const Node& node) { return node.has(kReadsShapeOnly) || node.is("Cast"); }

/// Scales and ratios have a type of their own, which need not follow that of the data.
bool isSetting(const Node& node, size_t index) {
  return node.is("OneHot") ? index < 2 : index > 0 && (node.is("Resize") || node.is("Upsample") || node.is("Dropout"));
}

bool isStatistic(const Node& node, size_t index) {
  return (index == 1 || index == 2) && node.op().type.ends_with("LayerNormalization");
}

bool hasPlainType(const Value* value) {
  return !value || (value->type.isTensor() && value->element() != ElementType::Undefined);
}

bool hasHalfForm(const Unit& unit) {
  const Node& node = *unit.node;
  if (node.is("Cast") || node.is("ConstantOfShape")) return true;
  if (node.isOpaque() || !std::ranges::all_of(node.inputs(), hasPlainType) ||
      !std::ranges::all_of(node.outputs(), hasPlainType)) {
    return false;
  }
  // Its thresholds, which are attributes, have the type of its operand.
  if (node.op().type == "TreeEnsemble") return false;
  // ONNX Runtime has a kernel for these, which then fails.
  if (node.isAnyOf("ScatterElements ScatterND") && node.stringAttribute("reduction", "none") != "none") return false;
  const Signature* signature = node.op().signature;
  if (!signature) return hasWord(kVendorOperatorsWithHalfForm, node.op().type);
  const auto parameter = [](std::span<const Parameter> all, size_t index) {
    return all[std::min(index, all.size() - 1)];
  };
  std::bitset<256> groups;
  for (const Use& read : unit.reads) {
    const Parameter operand = parameter(signature->inputs, read.index);
    if ((operand.types & typeBit(ElementType::Float16)) == 0) return false;
    groups[operand.group] = operand.group != 0;
  }
  if (node.is("DequantizeLinear")) return node.intAttribute("output_dtype", 0) == 0;
  // Any other result has its type from an attribute, or only one type.
  return std::ranges::all_of(unit.defines, [&](const Value* result) {
    return groups.test(parameter(signature->outputs, result->resultIndex()).group);
  });
}

/// ONNX Runtime 1.32 crashes while it optimizes a MatMul behind a Transpose in f16 that moves the first axis to one of
/// the last two places.
bool transposesBatchOfProduct(const Node& node) {
  Ints order = node.is("Transpose") ? node.intsAttribute("perm") : Ints{};
  const auto first = std::ranges::find(order, 0);
  if (order.size() < 3 || first == order.end() || order.end() - first > 2) return false;
  order.erase(first);
  return std::ranges::is_sorted(order) &&
         std::ranges::any_of(node.output()->uses(), [](const Use& use) { return use.node->op().type == "MatMul"; });
}

/// The index of the value that each place of a control-flow node belongs to.
struct Passage {
  size_t firstOperand = 0;
  size_t firstInput = 0;
  size_t firstOutput = 0;
  /// Operands after these are scanned: each belongs with an input of the body, but with no result.
  size_t carried = 0;
};

Passage passageOf(const Node& node) {
  if (node.is("Loop")) return {2, 2, 1, node.inputs().size()};
  if (node.is("Scan")) return {0, 0, 0, onnx::ScanLayout(node).states()};
  return {node.inputs().size()};
}

}  // namespace

bool unpacksWeights(const Node& node) {
  if (node.is("DequantizeLinear")) return node.input(0)->kind() == ValueKind::Constant;
  return !node.isOpaque() && hasWord("GatherBlockQuantized MatMulNBits", node.op().type);
}

Units::Units(const Model& model, bool withHalfInterface)
    : readers_(model.valueLimit()), definers_(model.valueLimit(), kNoUnit) {
  addInterface(model.mainGraph(), withHalfInterface);
  for (Node* node : nodesWithin(model.mainGraph())) node->subgraphs().empty() ? addNode(node) : addControlFlow(node);
}

std::vector<uint32_t> Units::around(const Value* value) const {
  std::vector<uint32_t> units = readers_[value->number()];
  if (definers_[value->number()] != kNoUnit) units.push_back(definers_[value->number()]);
  return units;
}

void Units::add(Unit unit) {
  std::erase_if(unit.reads, [](const Use& read) { return !isSingle(valueOf(read)); });
  std::erase_if(unit.defines, [](const Value* value) { return !isSingle(value); });
  if (unit.reads.empty() && unit.defines.empty()) return;
  const auto number = static_cast<uint32_t>(list.size());
  for (const Use& read : unit.reads) readers_[valueOf(read)->number()].push_back(number);
  for (const Value* value : unit.defines) definers_[value->number()] = number;
  list.push_back(std::move(unit));
}

void Units::addInterface(const Graph* graph, bool isHalf) {
  // An input with a default keeps the type of that default.
  const auto precisionOf = [isHalf](const Value* value) {
    return isHalf && !(value->kind() == ValueKind::Input && value->tensor) ? Precision::Half : Precision::Single;
  };
  for (Value* input : graph->inputs()) add({.defines = {input}, .precision = precisionOf(input)});
  for (uint32_t index = 0; index < graph->outputs().size(); ++index) {
    add({.reads = {{graph->returnNode(), index}}, .precision = precisionOf(graph->outputs()[index])});
  }
}

void Units::addNode(Node* node) {
  Unit data{node};
  Unit fixed{.precision = Precision::Single};
  for (uint32_t index = 0; index < node->inputs().size() && (node->kept || !readsAnyFloat(*node)); ++index) {
    if (isSingle(node->input(index))) (isSetting(*node, index) ? fixed : data).reads.push_back({node, index});
  }
  for (Value* result : node->outputs()) {
    if (isSingle(result)) (isStatistic(*node, result->resultIndex()) ? fixed : data).defines.push_back(result);
  }
  if (node->kept) data.keepSingle("kept by name");
  if (!hasHalfForm(data)) data.keepSingle(kNoHalfForm);
  // Where it hides a key, the scores that it gives hold the lowest number of their type.
  if (node->is("Attention") && node->output(3)) data.keepSingle("numbers beyond f16");
  if (transposesBatchOfProduct(*node)) data.keepSingle("a fault of ONNX Runtime");
  quantizesActivations |= node->has(kQuantizes) && !unpacksWeights(*node);
  add(std::move(data));
  add(std::move(fixed));
}

void Units::addControlFlow(Node* node) {
  const bool isKnown = node->is("If") || node->is("Loop") ||
                       (node->is("Scan") && node->version() >= 9 && onnx::ScanLayout(*node).isValid());
  const Passage passage = isKnown ? passageOf(*node) : Passage{};
  std::vector<Unit> forward;
  std::vector<Unit> scanned;
  const auto unitAt = [node](std::vector<Unit>& units, size_t index) -> Unit& {
    if (index >= units.size()) units.resize(index + 1, Unit{node});
    return units[index];
  };
  const auto entering = [&](size_t index) -> Unit& {
    return unitAt(index < passage.carried ? forward : scanned, index);
  };
  for (auto index = static_cast<uint32_t>(passage.firstOperand); index < node->inputs().size(); ++index) {
    entering(index - passage.firstOperand).reads.push_back({node, index});
  }
  for (const Graph* body : node->subgraphs()) {
    for (size_t index = passage.firstInput; index < body->inputs().size(); ++index) {
      entering(index - passage.firstInput).defines.push_back(body->inputs()[index]);
    }
    for (auto index = static_cast<uint32_t>(passage.firstOutput); index < body->outputs().size(); ++index) {
      unitAt(forward, index - passage.firstOutput).reads.push_back({body->returnNode(), index});
    }
  }
  for (size_t index = 0; index < node->outputs().size(); ++index) {
    unitAt(forward, index).defines.push_back(node->output(index));
  }
  for (std::vector<Unit>* units : {&forward, &scanned}) {
    for (Unit& unit : *units) {
      const bool isUniform =
          std::ranges::all_of(unit.reads, isSingle, valueOf) &&
          std::ranges::all_of(unit.defines, [](const Value* each) { return !each || isSingle(each); });
      if (!isKnown || !isUniform) unit.keepSingle(kNoHalfForm);
      add(std::move(unit));
    }
  }
}

}  // namespace netlathe::half
