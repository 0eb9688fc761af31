#include "memory/storage.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "ir/traversal.h"

namespace netlathe {
namespace {

/// An operator such as Constant, whose results lie in the file.
bool holdsWeights(const Node& node) { return node.has(kPure) && node.inputs().empty() && node.subgraphs().empty(); }

bool hasSameLayout(const Value& a, const Value& b) {
  return a.type.isTensor() && b.type.isTensor() && a.shape() && b.shape() && elementBits(a.element()) > 0 &&
         elementBits(a.element()) == elementBits(b.element()) && product(*a.shape()) == product(*b.shape());
}

}  // namespace

Storage::Storage(const Model& model, SizeResolver& sizes, Sharing sharing)
    : sharing_(sharing), homes_(model.valueLimit()), bytes_(model.valueLimit()) {
  const auto house = [&](const Value* value) {
    homes_[value->number()] = value;
    bytes_[value->number()] = sizes.bytesOf(*value);
  };
  for (const Graph* graph : graphsWithin(model.mainGraph())) {
    for (const Value* input : graph->inputs()) {
      if (!input->tensor) house(input);
    }
    for (const Node* node : graph->nodes()) {
      if (holdsWeights(*node)) continue;
      for (const Value* result : node->outputs()) {
        if (!result) continue;
        if (sharing.views && node->has(kReshapes) && result == node->output()) {
          homes_[result->number()] = home(node->input(0));
        } else {
          house(result);
        }
      }
    }
  }
}

std::vector<const Value*> Storage::overwritable(const Node& node) const {
  const Value* result = node.output();
  if (!sharing_.inPlace || !result || home(result) != result) return {};
  const bool broadcasts = node.has(kBroadcasting);
  if (!broadcasts && !node.has(kElementwise)) return {};
  std::vector<const Value*> homes;
  // Kernels combine a third operand with a partial result, which by then has replaced the first or the second.
  for (size_t index = 0; index < (broadcasts ? 2 : 1); ++index) {
    const Value* operand = node.input(index);
    const Value* found = home(operand);
    if (!found || found->graph() != node.graph() || !hasSameLayout(*operand, *result)) continue;
    const auto later = node.inputs().subspan(std::min<size_t>(2, node.inputs().size()));
    const bool isReadLater = std::ranges::any_of(later, [&](const Value* other) { return home(other) == found; });
    if (!isReadLater && bytes(found) == bytes(result)) homes.push_back(found);
  }
  return homes;
}

Demand demandOf(const Model& model, const Storage& storage) {
  Liveness liveness = livenessOf(model);
  std::vector<uint32_t> lastUses(model.valueLimit());
  for (const Lifetime& lifetime : liveness.lifetimes) {
    if (const Value* home = storage.home(lifetime.value)) {
      lastUses[home->number()] = std::max(lastUses[home->number()], lifetime.last);
    }
  }

  Demand demand{.steps = std::move(liveness.steps)};
  const auto end = static_cast<int64_t>(std::max<size_t>(demand.steps.size(), 1));
  std::vector<uint32_t> blockOf(model.valueLimit());
  for (const auto& [value, first, last] : liveness.lifetimes) {
    const Value* home = storage.home(value);
    if (!home) continue;
    PlannedTensor tensor{.value = value, .life = {first, std::min(int64_t{last} + 1, end), storage.bytes(value)}};
    if (home != value) {
      tensor.tenancy = Tenancy::View;
      tensor.source = value->producer()->input(0);
    } else if (const Node* node = value->producer(); node && value == node->output()) {
      for (const Value* candidate : storage.overwritable(*node)) {
        if (tensor.source || lastUses[candidate->number()] != first) continue;
        tensor.tenancy = Tenancy::InPlace;
        tensor.source = node->input(storage.home(node->input(0)) == candidate ? 0 : 1);
      }
    }
    tensor.block = tensor.source ? blockOf[tensor.source->number()] : static_cast<uint32_t>(demand.blocks.size());
    if (!tensor.source) demand.blocks.push_back(tensor.life);
    demand.blocks[tensor.block].upper = std::max(demand.blocks[tensor.block].upper, tensor.life.upper);
    blockOf[value->number()] = tensor.block;
    demand.tensors.push_back(tensor);
  }
  return demand;
}

std::vector<uint64_t> footprint(std::span<const Block> blocks, size_t end, uint64_t alignment) {
  std::vector<uint64_t> bytes(end + 1);
  for (const Block& block : blocks) {
    bytes[std::min(static_cast<size_t>(block.lower), end)] += alignedSize(block.size, alignment);
    bytes[std::min(static_cast<size_t>(block.upper), end)] -= alignedSize(block.size, alignment);
  }
  bytes.pop_back();
  std::partial_sum(bytes.begin(), bytes.end(), bytes.begin());
  return bytes;
}

}  // namespace netlathe
