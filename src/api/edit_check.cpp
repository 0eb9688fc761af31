#include "api/edit_check.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/inference.h"
#include "api/numbering.h"
#include "base/error.h"
#include "ir/traversal.h"
#include "ir/verifier.h"

namespace netlathe {
namespace {

/// A negative axis counts from the end. Unknown if there is no such operand or axis.
Dim operandSize(const Node& node, size_t operand, int64_t axis) {
  const Dims* shape = node.input(operand) ? node.input(operand)->shape() : nullptr;
  if (shape && axis < 0) axis += std::ssize(*shape);
  return shape && axis >= 0 && axis < std::ssize(*shape) ? (*shape)[static_cast<size_t>(axis)] : Dim::unknown();
}

bool areUnequalNumbers(Dim a, Dim b) { return a.isNumber() && b.isNumber() && a != b; }

bool hasBroadcastClash(const Node& node) {
  std::vector<int64_t> sizes;
  for (const Value* operand : node.inputs()) {
    if (!operand || !operand->shape()) continue;
    const Dims& shape = *operand->shape();
    sizes.resize(std::max(sizes.size(), shape.size()), 1);
    for (size_t back = 0; back < shape.size(); ++back) {
      const int64_t size = shape[shape.size() - 1 - back].asNumber().value_or(1);
      if (size != 1 && sizes[back] != 1 && size != sizes[back]) return true;
      if (size != 1) sizes[back] = size;
    }
  }
  return false;
}

/// Inference describes runs that succeed, so it does not tell when none can.
bool hasSizeClash(const Node& node) {
  if (node.has(kBroadcasting)) return hasBroadcastClash(node);
  if (node.has(kReshapes) && node.input(0) && node.output()) {
    const std::optional<Ints> from = node.input(0)->type.staticShape();
    const std::optional<Ints> to = node.output()->type.staticShape();
    return from && to && checkedCount(*from) != checkedCount(*to);
  }
  if (node.is("MatMul")) {
    return areUnequalNumbers(operandSize(node, 0, -1), operandSize(node, 1, node.input(1)->rank() == 1 ? 0 : -2));
  }
  if (node.is("Gemm")) {
    return areUnequalNumbers(operandSize(node, 0, node.intAttribute("transA", 0) != 0 ? 0 : 1),
                             operandSize(node, 1, node.intAttribute("transB", 0) != 0 ? 1 : 0));
  }
  return node.is("Conv") &&
         (areUnequalNumbers(operandSize(node, 0, 1), operandSize(node, 1, 1) * node.intAttribute("group", 1)) ||
          areUnequalNumbers(operandSize(node, 1, 0), operandSize(node, 2, 0)));
}

/// Empty if it fits.
std::string findMisfit(const Node& node) {
  if (node.malformed) return "would lack an operand, result or attribute, or have one that its operator does not take";
  const Signature* signature = node.op().signature;
  if ((!signature || typesFitSignature(node, *signature)) && !hasSizeClash(node)) return {};
  Strings types;
  for (const Value* operand : node.inputs()) types.push_back(operand ? operand->type.toString() : "nothing");
  return cat("cannot take ", join(types));
}

}  // namespace

EditCheck::EditCheck(Model& model) : model_(model), wasUnfit_(model.nodeLimit()), types_(model.valueLimit()) {
  if (!findFault(model)) inferModel(model);
  const Numbering all(model);
  for (const Node* node : all.nodes()) wasUnfit_[node->number()] = !findMisfit(*node).empty();
  for (const Value* value : all.values()) types_[value->number()] = value->type.toString();
}

void EditCheck::finish() {
  if (model_.mainGraph()->outputs().empty()) fail("the model would have no output");
  verify(model_);
  inferModel(model_);
  wasUnfit_.resize(model_.nodeLimit());
  for (Graph* graph : allGraphs(model_)) {
    sortNodes(model_, graph);
    for (const Node* node : graph->nodes()) {
      const std::string misfit = wasUnfit_[node->number()] ? "" : findMisfit(*node);
      if (!misfit.empty()) fail(node->describe(), ' ', misfit);
    }
  }
  for (Graph* graph : graphsWithin(model_.mainGraph())) redeclare(*graph);
}

bool EditCheck::hasChanged(const Value& value) const {
  return value.number() >= types_.size() || types_[value.number()] != value.type.toString();
}

void EditCheck::redeclare(Graph& graph) const {
  std::unordered_set<std::string> unchanged;
  Values defined = graph.initializers();
  for (const Node* node : graph.nodes()) defined.insert(defined.end(), node->outputs().begin(), node->outputs().end());
  for (const Value* value : defined) {
    if (value && !hasChanged(*value)) unchanged.insert(value->name);
  }
  std::erase_if(graph.valueDeclarations, [&](const auto& entry) { return !unchanged.contains(entry.first); });

  for (size_t index = 0; index < graph.outputs().size(); ++index) {
    const Value& output = *graph.outputs()[index];
    std::optional<DeclaredType>& declared = graph.outputDeclarations[index].type;
    const bool isStale = !declared || hasChanged(output) || contradict(typeOf(*declared), output.type);
    if (isStale && (output.shape() || output.type.inner)) declared = declare(output.type);
    if (!declared && !graph.owner()) fail("the type of the output ", quote(output.name), " is not known: give it");
  }
}

}  // namespace netlathe
