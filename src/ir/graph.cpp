#include "ir/graph.h"

#include <algorithm>
#include <iterator>

namespace netlathe {

bool Graph::isWithin(const Graph* other) const {
  const Graph* graph = this;
  while (graph && graph != other) graph = graph->parent();
  return graph != nullptr;
}

Nodes Graph::nodes() const {
  if (!listsErasedNodes_) return nodes_;
  Nodes alive;
  alive.reserve(nodes_.size());
  std::ranges::copy_if(nodes_, std::back_inserter(alive), &Node::isAlive);
  return alive;
}

Values Graph::initializers() const {
  Values alive;
  alive.reserve(initializers_.size());
  std::ranges::copy_if(initializers_, std::back_inserter(alive), &Value::isAlive);
  return alive;
}

}  // namespace netlathe
