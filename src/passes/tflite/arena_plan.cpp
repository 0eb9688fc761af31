#include "passes/tflite/arena_plan.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "analysis/liveness.h"
#include "analysis/stated_types.h"
#include "base/error.h"
#include "ir/traversal.h"
#include "memory/memory_plan.h"
#include "memory/reorder.h"
#include "ops/tflite/dialect.h"
#include "ops/tflite/layout.h"
#include "passes/passes.h"
#include "rewrite/effects.h"
#include "rewrite/rewriter.h"

namespace netlathe {
namespace tflite {
namespace {

constexpr int64_t kPlanVersion = 1;
constexpr int64_t kLeftToRuntime = -1;

/// TFLite Micro takes the sizes in the file as they are, placeholders too. Nothing for what it does not keep in
/// the arena, or sizes by rules of its own.
std::optional<uint64_t> bytesInArena(const Value& value) {
  const Record notes = tensorNotes(value);
  const auto count = checkedCount(storedShape(value, notes));
  if (value.tensor || notes.number("is_variable") != 0 || elementBits(value.element()) < 8 || !count)
    return std::nullopt;
  return packedBytes(value.element(), std::min<int64_t>(*count, INT32_MAX));
}

/// The offset of each tensor that the plan places. A RESHAPE's kernel copies nothing if its result is its operand.
std::unordered_map<const Value*, uint64_t> placeTensors(const Model& model) {
  // Only the runtime knows how much scratch space a custom kernel takes, and its planner fits tensors around that.
  const auto isCustom = [](const Node* node) { return !node->op().isStandard; };
  if (std::ranges::any_of(model.mainGraph()->nodes(), isCustom)) return {};
  Blocks blocks;
  std::unordered_map<const Value*, uint64_t> places;
  for (const auto& [value, first, last] : livenessOf(model).lifetimes) {
    const std::optional<uint64_t> bytes = bytesInArena(*value);
    if (!bytes) continue;
    const Node* view = value->producedBy("RESHAPE");
    const auto source = view ? places.find(view->input(0)) : places.end();
    const size_t index = source == places.end() ? blocks.size() : static_cast<size_t>(source->second);
    if (index == blocks.size()) blocks.push_back({.lower = first});
    blocks[index].upper = std::max(blocks[index].upper, int64_t{last} + 1);
    blocks[index].size = std::max(blocks[index].size, *bytes);
    places[value] = index;
  }
  const Placement placement = placeBlocks(blocks, {.alignment = kDefaultAlignment});
  if (placement.arenaBytes > INT32_MAX) fail("the arena takes more than the 2 GiB that a plan can address");
  for (auto& [value, place] : places) place = placement.offsets[static_cast<size_t>(place)];
  return places;
}

/// TFLite Micro reads no buffer that lies after the FlatBuffer.
void storeWeightsInside(Model& model) {
  for (const Graph* graph : allGraphs(model)) {
    for (Value* value : graph->initializers()) {
      if (value->tensor->encoding != Encoding::External) continue;
      Tensor inside = *value->tensor;
      inside.encoding = Encoding::Raw;
      value->tensor = std::make_shared<const Tensor>(std::move(inside));
    }
  }
}

constexpr std::array kArenaRules{
    Rule{.name = "tflite-arena-plan",
         .exactness = Exactness::Exact,
         .identity = "Operators run in the order that needs the least memory, and metadata give each tensor its offset",
         .onRequest = true},
};

void planArena(Rewriter& rewriter) {
  const Rule& rule = kArenaRules[0];
  // The pass runs again after any change. Finishing the model renews a plan that has gone stale since.
  const std::vector<Rewrite>& done = rewriter.log().rewrites;
  if (!rewriter.mayApply(rule) || std::ranges::find(done, rule.name, &Rewrite::rule) != done.end()) return;
  Model& model = rewriter.model();
  stateInferredTypes(model, false);
  reorderForMemory(model, isPure, {.sharing = {.inPlace = false}});
  storeWeightsInside(model);
  embedArenaPlan(model);
  rewriter.record(rule, {}, {});
}

}  // namespace

void embedArenaPlan(Model& model) {
  const FileLayout layout(model);
  const auto offsets = placeTensors(model);
  Ints words{kPlanVersion, std::ssize(layout.tensors()), 0};
  for (const Values& tensors : layout.tensors()) {
    words[2] += std::ssize(tensors);
    for (const Value* tensor : tensors) {
      words.push_back(offsets.contains(tensor) ? static_cast<int64_t>(offsets.at(tensor)) : kLeftToRuntime);
    }
  }
  std::vector<MetadataEntry>& metadata = model.header.metadata;
  const auto old = std::ranges::find(metadata, kArenaPlan, &MetadataEntry::key);
  MetadataEntry& entry = old != metadata.end() ? *old : metadata.emplace_back(MetadataEntry{std::string(kArenaPlan)});
  entry.value.clear();
  for (const int64_t word : words) appendNumber(entry.value, word, sizeof(int32_t));
  markAsCurrent(entry, layout);
}

}  // namespace tflite

constinit const Pass kTfliteArenaPass{.name = "tflite-arena",
                                      .summary = "Plans TFLite Micro's arena ahead of time",
                                      .rules = tflite::kArenaRules,
                                      .run = tflite::planArena,
                                      .dialect = "tflite"};

}  // namespace netlathe
