#include <algorithm>
#include <utility>

#include "api/transforms.h"
#include "ir/traversal.h"
#include "passes/interface.h"
#include "passes/optimizer.h"
#include "passes/placement/tailoring.h"
#include "passes/schedule.h"
#include "targets/release.h"

namespace netlathe {

void applySettings(Job& job) {
  job.model.distrustDimNames = !job.options.trustDimNames;
  keepNodes(job.model, job.options.keep);
  if (job.target.alignment) job.model.dataAlignment = static_cast<size_t>(*job.target.alignment);
}

Steps runRelease(Job& job) {
  Model& model = job.model;
  if (!isForRecentRuntime(job.target) || model.dialect().name() != "onnx" || model.header.irVersion >= kRecentIrVersion)
    co_return;
  if (model.listsConstantsAsInputs()) model.freezeDefaults(model.mainGraph());
  model.header.irVersion = kRecentIrVersion;
  job.log.rewrites.push_back({.rule = "release"});
}

Steps runRewrite(Job& job) { return optimizeModel(job.model, job.passes(), job.log, job.userRules); }

Steps runPlacement(Job& job) {
  PassRequest request = job.passes();
  request.afterPass = nullptr;
  if (const Pass* own = job.userRules) {
    // The user's rules take no part here, and the catalogue does not know their names.
    const auto isOwn = [own](std::string_view name) {
      return name == own->name || std::ranges::count(own->rules, name, &Rule::name) > 0;
    };
    std::erase_if(request.skip, isOwn);
    if (std::erase_if(request.passes, isOwn) > 0 && request.passes.empty()) co_return;
  }
  for (Steps run = fitToPlacement(job.model, request, job.log); run.step();) co_yield run.progress();
}

Steps runSchedule(Job& job) {
  const Nodes before = nodesWithin(job.model.mainGraph());
  if (!applySchedule(job.model, parseSchedule(job.options.schedule))) {
    job.report.hints.emplace_back("Some sizes are open, so the order for memory takes each to be 64.");
  }
  if (nodesWithin(job.model.mainGraph()) != before) job.log.rewrites.push_back({.rule = "schedule"});
  co_return;
}

}  // namespace netlathe
