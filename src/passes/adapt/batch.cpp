#include <algorithm>

#include "analysis/inference.h"
#include "passes/adapt/input_sizes.h"
#include "passes/adapt/row_walk.h"

namespace netlathe::adapt {
namespace {

/// Where a caller looks for the rows of an output.
Place placeOfOutput(const Rebatching& job, const Rows& rows, const std::vector<Rows>& inputs) {
  if (job.from != 1 || (rows.isSure && rows.hasOwnAxis())) return rows.place;
  // A state comes back as it went in.
  const auto alike = std::ranges::find(inputs, rows.sizes, &Rows::sizes);
  if (alike != inputs.end()) return alike->place;
  if (rows.sizes[0] == 1) return {};
  if (rows.hasOwnAxis()) return rows.place;
  const bool isTimeMajor = rows.sizes.size() > 2 && rows.sizes[1] == 1;
  return {isTimeMajor ? size_t{1} : size_t{0}};
}

}  // namespace

void changeBatch(Model& model, const SizeChanges& changes) {
  inferModel(model);
  Graph* graph = model.mainGraph();
  Rebatching job{model, changes[0].from, newSize(model, changes[0])};
  RowWalk walk(job, graph);
  std::vector<Rows> inputs;
  for (const SizeChange& change : changes) {
    walk.widen(changedInput(model, change), {change.axis}, true);
    inputs.push_back(*job.find(job.standIns.back()));
  }
  for (Node* node : graph->nodes()) walk.visit(node);
  for (size_t index = 0; index < graph->outputs().size(); ++index) {
    if (const Rows* rows = job.find(graph->outputs()[index])) walk.returnAt(index, placeOfOutput(job, *rows, inputs));
  }
  std::for_each(job.superseded.rbegin(), job.superseded.rend(), [&model](Node* node) { model.erase(node); });
  for (Value* standIn : job.standIns) model.erase(standIn);
  declareChanges(model, changes);
}

}  // namespace netlathe::adapt
