#include "plan/plan_report.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/summary.h"
#include "base/error.h"
#include "base/json.h"
#include "base/units.h"
#include "files/outline_file.h"
#include "formats/nlg/nlg.h"
#include "ir/names.h"
#include "ir/verifier.h"
#include "passes/interface.h"

namespace netlathe {
namespace {

void requireFit(const Placement& placement, const PlacementSettings& settings) {
  if (!settings.capacity || placement.arenaBytes <= *settings.capacity) return;
  const std::string capacity = cat(formatCount(*settings.capacity), " bytes");
  if (placement.lowerBound > *settings.capacity) {
    fail("no plan fits in ", capacity, ": ", formatCount(placement.lowerBound), " are alive at once");
  }
  const std::string best = cat("; the best that was found takes ", formatCount(placement.arenaBytes));
  if (placement.provedBound > *settings.capacity) fail("no plan fits in ", capacity, best);
  fail("found no plan that fits in ", capacity, placement.timedOut ? " within the time limit" : "", best);
}

PlanReport reportOn(std::vector<PlanReport::Buffer> buffers, const Placement& placement,
                    const PlacementSettings& settings) {
  requireFit(placement, settings);
  PlanReport report{.strategy = settings.strategy,
                    .alignment = settings.alignment,
                    .arenaBytes = placement.arenaBytes,
                    .lowerBound = placement.lowerBound,
                    .isOptimal = placement.arenaBytes <= placement.provedBound,
                    .buffers = std::move(buffers)};
  for (size_t i = 0; i < report.buffers.size(); ++i) {
    report.buffers[i].offset = placement.offsets[i];
    report.bytesWithoutReuse += alignedSize(report.buffers[i].block.size, settings.alignment);
  }
  if (placement.timedOut) report.notes.emplace_back("The clock cut the search short, so another run may differ.");
  return report;
}

std::vector<PlanReport::Step> stepsOf(const Demand& demand, uint64_t alignment) {
  const std::vector<uint64_t> alive = footprint(demand.blocks, demand.steps.size(), alignment);
  std::vector<PlanReport::Step> steps;
  for (const Node* node : demand.steps) {
    const std::string& name = node->name.empty() && node->output() ? node->output()->name : node->name;
    steps.push_back({.node = name, .op = operatorLabel(node->op()), .alive = alive[steps.size()]});
  }
  if (steps.empty()) return steps;
  for (const Block& block : demand.blocks) {
    steps[static_cast<size_t>(block.lower)].allocated += alignedSize(block.size, alignment);
    steps[static_cast<size_t>(block.upper - 1)].freed += alignedSize(block.size, alignment);
  }
  return steps;
}

void addNotes(const MemoryPlan& plan, Strings& notes) {
  if (const Strings& names = plan.takenAtMost; !names.empty()) {
    notes.push_back(cat("Sizes of ", quote(names[0]), names.size() > 1 ? cat(" and ", names.size() - 1, " more") : "",
                        " depend on data, and are planned at the most they can be. --bound lowers them."));
  }
  if (std::ranges::any_of(plan.demand.steps, [](const Node* node) { return node->op().function != nullptr; })) {
    notes.emplace_back("Tensors inside the model's functions are not planned. Optimizing it first inlines them.");
  }
}

Json placeJson(const char* key, const std::string& name, const Block& block, uint64_t offset) {
  Json json;
  json[key] = name;
  json["lower"] = block.lower;
  json["upper"] = block.upper;
  json["size"] = block.size;
  json["offset"] = offset;
  return json;
}

void addModelJson(const PlanReport& plan, Json& json) {
  Json& tensors = json["tensors"] = Json::array();
  for (const PlanReport::Tensor& tensor : plan.tensors) {
    Json& entry = tensors.emplace_back(placeJson("name", tensor.name, tensor.life, plan.buffers[tensor.buffer].offset));
    entry["type"] = tensor.type;
    entry["buffer"] = tensor.buffer;
    if (tensor.tenancy != Tenancy::Own)
      entry[tensor.tenancy == Tenancy::View ? "viewOf" : "overwrites"] = tensor.source;
  }
  Json& steps = json["steps"] = Json::array();
  for (const PlanReport::Step& step : plan.steps) {
    Json& entry = steps.emplace_back();
    entry["node"] = step.node;
    entry["operator"] = step.op;
    entry["alive"] = step.alive;
    entry["allocated"] = step.allocated;
    entry["freed"] = step.freed;
  }
}

}  // namespace

const PlanReport::Step* PlanReport::peakStep() const {
  return steps.empty() ? nullptr : &*std::ranges::max_element(steps, {}, &Step::alive);
}

std::string PlanReport::verdict() const {
  if (arenaBytes == lowerBound) return "optimal";
  const double percent = std::ceil(shareOf(arenaBytes - lowerBound, lowerBound) * 10'000) / 100;
  return cat(isOptimal ? "optimal, and " : "", percent, "% above the bound");
}

std::string PlanReport::method() const {
  return cat("strategy ", kStrategyNames[static_cast<size_t>(strategy)], ", alignment ", alignment,
             schedule ? cat(", schedule ", scheduleName(*schedule)) : "");
}

PlanReport planMemoryOf(Model& model, const PlanOptions& options) {
  MemorySettings settings = options.memory;
  settings.placement.alignment = options.alignment.value_or(kDefaultAlignment);
  verify(model);
  for (const Assignment& shape : options.inputShapes) setInputShape(model, shape.name, sizesOf(shape));
  assignNames(model);
  applySchedule(model, options.schedule, settings);
  const MemoryPlan plan = planMemory(model, settings);

  std::vector<PlanReport::Buffer> buffers;
  std::vector<PlanReport::Tensor> tensors;
  for (const PlannedTensor& tensor : plan.demand.tensors) {
    if (!tensor.source) buffers.push_back({tensor.value->name, plan.demand.blocks[tensor.block]});
    tensors.push_back({tensor.value->name, tensor.value->type.toString(), tensor.life, tensor.block, tensor.tenancy,
                       tensor.source ? tensor.source->name : ""});
  }
  PlanReport report = reportOn(std::move(buffers), plan.placement, settings.placement);
  report.schedule = options.schedule;
  report.weightBytes = summarize(model).weightBytes;
  report.tensors = std::move(tensors);
  report.steps = stepsOf(plan.demand, report.alignment);
  addNotes(plan, report.notes);
  return report;
}

PlanReport planBuffers(std::vector<PlanReport::Buffer> buffers, const PlanOptions& options) {
  PlacementSettings settings = options.memory.placement;
  settings.alignment = options.alignment.value_or(1);
  Blocks blocks;
  for (const PlanReport::Buffer& buffer : buffers) blocks.push_back(buffer.block);
  return reportOn(std::move(buffers), placeBlocks(blocks, settings), settings);
}

std::string toJson(const PlanReport& plan) {
  Json json;
  json["arenaBytes"] = plan.arenaBytes;
  json["lowerBound"] = plan.lowerBound;
  json["optimal"] = plan.isOptimal;
  json["bytesWithoutReuse"] = plan.bytesWithoutReuse;
  json["strategy"] = kStrategyNames[static_cast<size_t>(plan.strategy)];
  json["alignment"] = plan.alignment;
  if (plan.schedule) {
    json["schedule"] = scheduleName(*plan.schedule);
    json["weightBytes"] = plan.weightBytes;
  }
  json["notes"] = plan.notes;
  Json& buffers = json["buffers"] = Json::array();
  for (const PlanReport::Buffer& buffer : plan.buffers) {
    buffers.push_back(placeJson("id", buffer.id, buffer.block, buffer.offset));
  }
  if (plan.schedule) addModelJson(plan, json);
  return dumpJson(json, 2);
}

OutputPlan nlgWithPlan(const Model& model, const PlanReport& plan) {
  Outline outline = outlineForFile(model);
  outline.memoryPlan = {static_cast<int64_t>(plan.arenaBytes), static_cast<int64_t>(plan.alignment)};
  for (const PlanReport::Tensor& tensor : plan.tensors) {
    outline.memoryPlan->places.push_back({tensor.name, static_cast<int64_t>(plan.buffers[tensor.buffer].offset),
                                          static_cast<int64_t>(tensor.life.size)});
  }
  return writeNlg(std::move(outline));
}

}  // namespace netlathe
