#include "analysis/liveness.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "ir/traversal.h"

namespace netlathe {
namespace {

class LivenessWalk {
 public:
  explicit LivenessWalk(const Model& model) : places_(model.valueLimit(), kNoLifetime) {}

  Liveness run(const Graph* graph) {
    walk(graph);
    extend(graph->outputs(), now());
    return std::move(liveness_);
  }

 private:
  static constexpr uint32_t kNoLifetime = std::numeric_limits<uint32_t>::max();

  uint32_t now() const { return static_cast<uint32_t>(liveness_.steps.size()); }

  void walk(const Graph* graph) {
    begin(graph->inputs());
    for (Node* node : graph->nodes()) {
      begin(node->outputs());
      const std::vector<Graph*> subgraphs = node->subgraphs();
      for (const Graph* subgraph : subgraphs) {
        walk(subgraph);
        extend(subgraph->inputs(), now());
        extend(subgraph->outputs(), now());
        liveness_.steps.push_back(node);
      }
      if (subgraphs.empty()) {
        liveness_.steps.push_back(node);
      } else {
        extend(capturedValues(*node), now() - 1);
      }
      extend(node->inputs(), now() - 1);
      extend(node->outputs(), now() - 1);
    }
  }

  void begin(std::span<Value* const> values) {
    for (const Value* value : values) {
      if (!value) continue;
      places_[value->number()] = static_cast<uint32_t>(liveness_.lifetimes.size());
      liveness_.lifetimes.push_back({value, now(), now()});
    }
  }

  void extend(std::span<Value* const> values, uint32_t step) {
    for (const Value* value : values) {
      if (!value || places_[value->number()] == kNoLifetime) continue;
      uint32_t& last = liveness_.lifetimes[places_[value->number()]].last;
      last = std::max(last, step);
    }
  }

  std::vector<uint32_t> places_;
  Liveness liveness_;
};

}  // namespace

Liveness livenessOf(const Model& model) { return LivenessWalk(model).run(model.mainGraph()); }

}  // namespace netlathe
