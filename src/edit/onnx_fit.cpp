#include "edit/onnx_fit.h"

#include <algorithm>

#include "base/text.h"
#include "edit/demands.h"
#include "edit/misfit.h"
#include "inspect/operator_form.h"
#include "ir/model.h"

namespace netlathe {
namespace {

/// A Loop may carry a value that is optional on one side only.
bool haveOtherElements(const Type& a, const Type& b) {
  if (a.kind == TypeKind::Unknown || b.kind == TypeKind::Unknown) return false;
  if (a.kind == TypeKind::Optional && a.inner) return haveOtherElements(*a.inner, b);
  if (b.kind == TypeKind::Optional && b.inner) return haveOtherElements(a, *b.inner);
  return a.kind != b.kind || contradict(Type::tensor(a.element), Type::tensor(b.element));
}

std::string findUnfitSubgraph(const Node& node) {
  for (const Graph* graph : node.subgraphs()) {
    for (const Value* output : graph->outputs()) {
      if (output->graph() != graph) return cat("would return ", quote(output->name), " from outside its subgraph");
    }
  }
  const Graph* first = node.graphAttribute(node.is("If") ? "then_branch" : "body");
  const Graph* second = node.graphAttribute("else_branch");
  if (first && node.is("SequenceMap") && first->inputs().size() != node.inputs().size())
    return "would not have the operands of its subgraph";
  // The operands of the first Scan have a batch axis, and lengths, that its body does not see.
  if (!first || !node.isAnyOf("If Loop Scan") || (node.is("Scan") && node.version() == 8)) return {};
  const auto results = first->outputs();
  // A Loop's body returns the condition, and then what it carries. It also takes the number of the iteration.
  const size_t skipped = size_t{node.is("Loop")};
  const auto scanned = static_cast<size_t>(node.intAttribute("num_scan_inputs", 0));
  if (results.size() != node.outputs().size() + skipped ||
      (!second && first->inputs().size() != node.inputs().size()) || scanned > node.inputs().size()) {
    return "would not have the operands and results of its subgraph";
  }
  const auto partners =
      second ? second->outputs() : first->inputs().subspan(skipped).first(node.inputs().size() - skipped - scanned);
  for (size_t index = 0; index < std::min(results.size(), partners.size()); ++index) {
    const Type& given =
        node.is("If") || !node.input(index + skipped) ? partners[index]->type : node.input(index + skipped)->type;
    const Type& made = results[index]->type;
    if (!haveOtherElements(made, given) && !(node.is("Scan") && contradict(made, given))) continue;
    return cat("would have both ", given.toString(), " and ", made.toString(), " for one result");
  }
  return {};
}

std::string findUnknownElementType(const Node& node) {
  for (const Attribute& attribute : node.attributes) {
    const auto* number = attribute.as<int64_t>();
    if (!number || !namesElementType(node.op(), attribute.name)) continue;
    const bool isListed = *number > 0 && *number <= UINT8_MAX && elementName(static_cast<ElementType>(*number)) != "?";
    const bool needsReals = attribute.name == "stash_type" || attribute.name.ends_with("precision");
    if (isListed ? !needsReals || isFloat(static_cast<ElementType>(*number)) : *number == 0 && node.has(kQuantizes))
      continue;
    return cat("cannot have ", *number, " as its ", attribute.name);
  }
  return {};
}

bool isTyped(const Value* value) {
  return !value ||
         (value->type.isTensor() ? value->element() != ElementType::Undefined : value->type.kind != TypeKind::Unknown);
}

}  // namespace

std::string findOnnxMisfit(const Node& node) {
  if (node.op().function && (node.inputs().size() > node.op().function->body->inputs().size() ||
                             node.outputs().size() > node.op().function->body->outputs().size())) {
    return "would have more operands or results than its function";
  }
  if (node.isOpaque() || !node.op().signature) return {};
  std::string misfit = findUnmetDemand(node, onnxDemands());
  if (misfit.empty()) misfit = findUnknownElementType(node);
  if (misfit.empty()) misfit = findBrokenTie(node, onnxTies());
  if (misfit.empty()) misfit = findUnfitSubgraph(node);
  if (misfit.empty() && node.subgraphs().empty() && std::ranges::all_of(node.inputs(), isTyped) &&
      !std::ranges::all_of(node.outputs(), isTyped)) {
    return cat("gives no known type for ", describeOperands(node));
  }
  return misfit;
}

}  // namespace netlathe
