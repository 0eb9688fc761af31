#include <map>

#include "ir/traversal.h"
#include "ops/tflite/dialect.h"
#include "verify/comparison.h"

namespace netlathe {
namespace {

/// In the order in which they are computed. A resource has no elements that a runtime could return.
Values namedResultsOf(const RunnableModel& side) {
  Values results;
  for (const Node* node : runOrder(&side.graph()).nodes) {
    for (Value* result : node->outputs()) {
      if (result && !result->name.empty() && result->element() != tflite::kResource) results.push_back(result);
    }
  }
  return results;
}

}  // namespace

Steps findFirstDifference(const Contest& contest, const Feed& feed, std::string& advice) {
  RunnableModel original = contest.original.copy();
  RunnableModel changed = contest.changed.copy();
  std::map<std::string_view, Value*> kept;
  for (Value* result : namedResultsOf(changed)) kept.try_emplace(result->name, result);
  Strings shared;
  for (Value* result : namedResultsOf(original)) {
    const auto twin = kept.extract(result->name);
    if (twin.empty()) continue;
    shared.push_back(result->name);
    original.expose({&result, 1});
    changed.expose({&twin.mapped(), 1});
  }
  std::vector<Outputs> values;
  for (const RunnableModel* side : {&original, &changed}) {
    OpenModel open(contest, *side, shared);
    Reply reply;
    for (Steps run = open.run(feed, reply); run.step();) co_yield 0;
    // It is only advice.
    if (!reply.failure.empty()) co_return;
    values.push_back(std::move(reply.outputs.front()));
  }
  for (size_t index = 0; index < shared.size() && advice.empty(); ++index) {
    const Deviation deviation = deviationOf(values[0][index], std::move(values[1][index]));
    if (deviation.relativeError <= contest.result.tolerance) continue;
    advice = cat("; the first value that differs is ", quote(shared[index]), ": ", deviation.worst);
  }
}

}  // namespace netlathe
