#include "memory/reorder.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/sort.h"
#include "ir/traversal.h"
#include "memory/tasks.h"

namespace netlathe {
namespace {

void sortWithoutRepeats(Indices& indices) {
  sortStably(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
}

class Reordering {
 public:
  Reordering(Model& model, const Storage& storage, uint64_t alignment, NodeTest isPure)
      : model_(model),
        storage_(storage),
        alignment_(alignment),
        isPure_(isPure),
        scratch_(model.nodeLimit()),
        taskOf_(model.nodeLimit()),
        bufferOf_(model.valueLimit()) {}

  /// Inner graphs first: what they take counts toward the node that holds them.
  void run() {
    const std::vector<Graph*> graphs = graphsWithin(model_.mainGraph());
    size_t depth = nestingOf(graphs.back());
    for (size_t index = graphs.size(); index-- > 0;) {
      if (nestingOf(graphs[index]) < depth) measureScratch(--depth);
      const Nodes nodes = graphs[index]->nodes();
      Nodes order;
      for (const uint32_t task : orderForLowPeak(tasksOf(graphs[index], nodes))) order.push_back(nodes[task]);
      model_.setNodeOrder(graphs[index], std::move(order));
    }
  }

 private:
  /// Capped, so that no sum overflows. A model with such a tensor cannot be planned.
  int64_t alignedBytes(uint64_t bytes) const {
    return static_cast<int64_t>(std::min(alignedSize(bytes, alignment_), uint64_t{1} << 40));
  }

  void measureScratch(size_t depth) {
    const Demand demand = demandOf(model_, storage_);
    Blocks inner;
    for (const PlannedTensor& tensor : demand.tensors) {
      if (tensor.source || nestingOf(tensor.value->graph()) <= depth) continue;
      inner.push_back(demand.blocks[tensor.block]);
      inner.back().size = static_cast<uint64_t>(alignedBytes(inner.back().size));
    }
    const std::vector<uint64_t> bytes = footprint(inner, demand.steps.size(), 1);
    for (size_t step = 0; step < bytes.size(); ++step) {
      const Node* node = demand.steps[step];
      for (size_t nesting = nestingOf(node->graph()); nesting > depth; --nesting) node = node->graph()->owner();
      scratch_[node->number()] = std::max(scratch_[node->number()], static_cast<int64_t>(bytes[step]));
    }
  }

  TaskGraph tasksOf(const Graph* graph, const Nodes& nodes) {
    TaskGraph result;
    const auto addBuffer = [&](const Value* value, bool isKept) -> int64_t {
      if (!value || storage_.home(value) != value) return 0;
      bufferOf_[value->number()] = static_cast<uint32_t>(result.buffers.size());
      return result.buffers.emplace_back(TaskBuffer{alignedBytes(storage_.bytes(value)), isKept}).size;
    };
    const auto buffersOf = [&](const auto& values, Indices& buffers) {
      for (const Value* value : values) {
        const Value* home = storage_.home(value);
        if (home && home->graph() == graph) buffers.push_back(bufferOf_[home->number()]);
      }
    };
    const bool isInner = graph->owner() != nullptr;
    for (const Value* input : graph->inputs()) {
      const int64_t bytes = addBuffer(input, isInner);
      result.initialBytes += bytes;
      if (!isInner && !input->isUsed()) result.unusedBytes += bytes;
    }
    std::optional<uint32_t> lastWithEffects;
    for (const Node* node : nodes) {
      const uint32_t index = taskOf_[node->number()] = static_cast<uint32_t>(result.tasks.size());
      Task task{.scratch = scratch_[node->number()]};
      for (const Node* before : predecessors(*node)) task.after.push_back(taskOf_[before->number()]);
      // Random numbers and state depend on the order of such nodes.
      if (!isPure_(*node)) {
        if (lastWithEffects) task.after.push_back(*lastWithEffects);
        lastWithEffects = index;
      }
      for (const Value* output : node->outputs()) task.makes += addBuffer(output, false);
      buffersOf(node->outputs(), task.touches);
      buffersOf(node->inputs(), task.touches);
      buffersOf(capturedValues(*node), task.touches);
      buffersOf(storage_.overwritable(*node), task.overwrites);
      for (Indices* list : {&task.after, &task.touches, &task.overwrites}) sortWithoutRepeats(*list);
      result.tasks.push_back(std::move(task));
    }
    Indices returned;
    buffersOf(graph->outputs(), returned);
    for (const uint32_t buffer : returned) result.buffers[buffer].isKept = true;
    return result;
  }

  Model& model_;
  const Storage& storage_;
  uint64_t alignment_;
  NodeTest isPure_;
  /// By the number of a node or a value.
  std::vector<int64_t> scratch_;
  Indices taskOf_;
  Indices bufferOf_;
};

}  // namespace

bool reorderForMemory(Model& model, NodeTest isPure, const MemorySettings& settings) {
  SizeResolver sizes(model, settings.bounds);
  const Storage storage(model, sizes, settings.sharing);
  Reordering(model, storage, settings.placement.alignment, isPure).run();
  return sizes.describeMissing().empty();
}

}  // namespace netlathe
