#include "api/hints.h"

#include <algorithm>

#include "analysis/inference.h"
#include "base/units.h"
#include "passes/interface.h"
#include "passes/placement/placement.h"

namespace netlathe {
namespace {

void addTargetHints(Model& model, const Profile& target, Strings& hints) {
  for (const Value* input : model.mainGraph()->inputs()) {
    if (!target.staticShapes || input->type.staticShape()) continue;
    hints.push_back(cat("The target needs static shapes. --input-shape fixes that of ", quote(input->name), '.'));
    break;
  }
  if (!target.operators) return;
  inferModel(model);
  const std::vector<Obstacle> obstacles = placeNodes(model, target);
  if (const size_t count = obstacles.size() - static_cast<size_t>(std::ranges::count(obstacles, Obstacle()));
      count > 0) {
    hints.push_back(cat("The target leaves ", formatCount(count), count == 1 ? " node" : " nodes",
                        " to the CPU. netlathe inspect --target says why."));
  }
}

}  // namespace

void addHints(Job& job) {
  Strings& hints = job.report.hints;
  if (const size_t count = countOverridableDefaults(job.model); count > 0) {
    hints.push_back(cat(count, count == 1 ? " initializer is also an input" : " initializers are also inputs",
                        ", and so cannot be folded. --freeze-initializers allows it."));
  }
  const std::vector<Rewrite>& rewrites = job.log.rewrites;
  if (job.options.stopAfter && rewrites.size() >= *job.options.stopAfter) {
    hints.push_back(rewrites.empty()
                        ? "Stopped before the first rewrite."
                        : cat("Stopped after rewrite ", rewrites.size(), ", by ", rewrites.back().rule, '.'));
  }
  addTargetHints(job.model, job.target, hints);
}

}  // namespace netlathe
