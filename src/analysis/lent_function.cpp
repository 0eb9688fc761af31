#include "analysis/lent_function.h"

#include <optional>
#include <utility>

#include "ir/call.h"
#include "ir/traversal.h"

namespace netlathe {

LentFunction::LentFunction(const Node& call) {
  Graph* body = call.op().function->body;
  for (const Graph* graph : graphsWithin(body)) {
    for (Value* input : graph->inputs()) setAside(input);
    for (Node* node : graph->nodes()) {
      for (Value* result : node->outputs()) setAside(result);
      bindAttributes(node, call);
    }
  }
  for (size_t index = 0; index < body->inputs().size(); ++index) {
    if (const Value* operand = call.input(index)) {
      body->inputs()[index]->type = operand->type;
      body->inputs()[index]->contents = operand->contents;
    }
  }
}

LentFunction::~LentFunction() {
  for (SavedValue& saved : values_) {
    saved.value->type = std::move(saved.type);
    saved.value->contents = std::move(saved.contents);
  }
  for (SavedNode& saved : nodes_) {
    saved.node->attributes = std::move(saved.attributes);
    saved.node->malformed = saved.malformed;
  }
}

void LentFunction::setAside(Value* value) {
  if (value) values_.push_back({value, std::exchange(value->type, {}), std::exchange(value->contents, std::nullopt)});
}

void LentFunction::bindAttributes(Node* node, const Node& call) {
  std::optional<Attributes> bound = refersToCaller(*node) ? attributesDuringCall(*node, call) : std::nullopt;
  if (!bound) return;
  nodes_.push_back({node, std::exchange(node->attributes, std::move(*bound)), node->malformed});
  node->malformed = node->op().signature ? !fitsSignature(*node, *node->op().signature) : !node->op().function;
}

}  // namespace netlathe
