#include "ir/node.h"

#include "base/text.h"
#include "ir/graph.h"

namespace netlathe {

bool Node::isReturn() const { return graph_->returnNode() == this; }

std::span<Node* const> Node::runsAfter() const {
  return ordering_ ? std::span<Node* const>(ordering_->after) : std::span<Node* const>();
}

std::span<Node* const> Node::runsBefore() const {
  return ordering_ ? std::span<Node* const>(ordering_->before) : std::span<Node* const>();
}

bool Node::isAnyOf(std::string_view types) const { return is(op_->type) && hasWord(types, op_->type); }

const Attribute* Node::attribute(std::string_view attributeName) const {
  for (const Attribute& candidate : attributes) {
    if (candidate.name == attributeName) return &candidate;
  }
  return nullptr;
}

int64_t Node::intAttribute(std::string_view attributeName, int64_t fallback) const {
  const auto* found = attributeAs<int64_t>(attributeName);
  return found ? *found : fallback;
}

float Node::floatAttribute(std::string_view attributeName, float fallback) const {
  const auto* found = attributeAs<float>(attributeName);
  return found ? *found : fallback;
}

std::string_view Node::stringAttribute(std::string_view attributeName, std::string_view fallback) const {
  const auto* found = attributeAs<std::string>(attributeName);
  return found ? std::string_view(*found) : fallback;
}

Ints Node::intsAttribute(std::string_view attributeName, Ints fallback) const {
  if (const auto* found = attributeAs<Ints>(attributeName)) return *found;
  return fallback;
}

Graph* Node::graphAttribute(std::string_view attributeName) const {
  const auto* found = attributeAs<Graph*>(attributeName);
  return found ? *found : nullptr;
}

std::vector<Graph*> Node::subgraphs() const {
  std::vector<Graph*> graphs;
  for (const Attribute& each : attributes) {
    for (Graph* held : each.graphs()) graphs.push_back(held);
  }
  return graphs;
}

std::string Node::describe() const {
  if (isReturn()) return "the graph's outputs";
  if (!name.empty()) return cat(printable(op_->type), ' ', quote(name));
  if (output() && !output()->name.empty()) return cat(printable(op_->type), " of ", quote(output()->name));
  return printable(op_->type);
}

}  // namespace netlathe
