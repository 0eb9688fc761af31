#include "analysis/shape_inputs.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "ir/traversal.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

/// Walks back from shapes to what they are made of: through symbols where there are some, and otherwise operands.
class ShapeSources {
 public:
  explicit ShapeSources(const Model& model) : model_(model), asked_(model.valueLimit()), explained_(model.nodeLimit()) {
    for (const Node* node : nodesWithin(model.mainGraph())) {
      for (const Value* result : node->outputs()) ask(result, kSizes);
    }
    while (!pending_.empty()) {
      const auto [value, part] = pending_.back();
      pending_.pop_back();
      explain(*value, part);
    }
  }

  ShapeInput roleOf(const Value& input) const {
    const auto isUsed = [this](Dim size) { return !size.isNumber() && usedDims_.contains(size.polynomial()); };
    return {.input = &input,
            .sizesDecide = input.shape() ? std::ranges::any_of(*input.shape(), isUsed) : wasAsked(input, kSizes),
            .valuesDecide = wasAsked(input, kElements)};
  }

 private:
  using Parts = uint8_t;
  static constexpr Parts kSizes = 1;
  static constexpr Parts kElements = 2;

  bool wasAsked(const Value& value, Parts part) const { return (asked_[value.number()] & part) != 0; }

  void ask(const Value* value, Parts part) {
    if (!value || wasAsked(*value, part)) return;
    asked_[value->number()] |= part;
    pending_.emplace_back(value, part);
  }

  void explain(const Value& value, Parts part) {
    const std::optional<Dims>& dims = part == kSizes ? value.type.shape : value.contents;
    bool hasOwnSymbol = false;
    for (const Dim dim : dims.value_or(Dims{})) {
      for (const Dim symbol : symbolsOf(dim)) {
        const std::optional<uint32_t> number = SymbolTable::ownerOf(symbol);
        const Value* owner = number ? model_.value(ValueId{*number}) : nullptr;
        usedDims_.insert(symbol.polynomial());
        hasOwnSymbol = hasOwnSymbol || owner == &value;
        const bool isSize = owner && owner->shape() && std::ranges::count(*owner->shape(), symbol) > 0;
        ask(owner, isSize ? kSizes : kElements);
      }
    }
    if (dims && !hasOwnSymbol) return;
    if (value.producer()) explainByOperands(*value.producer(), part);
    if (value.kind() == ValueKind::Input && value.graph()->owner()) explainByOperands(*value.graph()->owner(), part);
  }

  void explainByOperands(const Node& node, Parts part) {
    if ((explained_[node.number()] & part) != 0) return;
    explained_[node.number()] |= part;
    for (size_t index = 0; index < node.inputs().size(); ++index) {
      ask(node.input(index), kSizes);
      if (part == kElements ? !node.has(kReadsShapeOnly) : valuesMaySize(node, index))
        ask(node.input(index), kElements);
    }
    for (const Graph* graph : node.subgraphs()) {
      for (const Value* returned : graph->outputs()) ask(returned, part);
      if (!graph->outputs().empty() && node.is("Loop")) ask(graph->outputs()[0], kElements);
    }
  }

  /// Whether the elements of an operand may explain a size that inference did not resolve.
  static bool valuesMaySize(const Node& node, size_t index) {
    if (node.isOpaque()) return true;
    if (node.has(kReadsShapeOnly) || node.has(kElementwise) || node.has(kBroadcasting)) return false;
    const bool picksByValue = node.is("NonZero") || node.is("Unique") || node.is("NonMaxSuppression") || node.is("If");
    if (picksByValue) return true;
    const Value* operand = node.input(index);
    if (!operand || (index == 0 && node.has(kMovesData))) return false;
    // Sizes, scales, counts and conditions come as scalars and lists. Text is split into any number of parts.
    const bool isList = operand->rank() ? operand->rank() <= 1 : !isFloat(operand->element());
    return isList || operand->element() == ElementType::String;
  }

  const Model& model_;
  std::vector<Parts> asked_;
  std::vector<Parts> explained_;
  std::vector<std::pair<const Value*, Parts>> pending_;
  std::unordered_set<const Polynomial*> usedDims_;
};

}  // namespace

std::vector<ShapeInput> findShapeInputs(const Model& model) {
  const ShapeSources sources(model);
  std::vector<ShapeInput> inputs;
  for (const Value* input : model.mainGraph()->inputs()) inputs.push_back(sources.roleOf(*input));
  return inputs;
}

}  // namespace netlathe
