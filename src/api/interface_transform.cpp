#include <algorithm>
#include <utility>

#include "analysis/inference.h"
#include "api/transforms.h"
#include "passes/adapt/cuts.h"
#include "passes/adapt/input_sizes.h"
#include "passes/adapt/last_logits.h"
#include "passes/adapt/ports.h"
#include "passes/adapt/unpadded.h"
#include "passes/interface.h"

namespace netlathe {
namespace {

/// The shapes and values either of the inputs that a cut makes, or of all others.
class InputAssignments {
 public:
  InputAssignments(Model& model, const Options& options, const Strings& cut, bool ofCut) : model_(model) {
    const auto isDue = [&](const Assignment& assignment) {
      return ofCut == (assignment.name.empty() ? !cut.empty() : std::ranges::count(cut, assignment.name) > 0);
    };
    for (const Assignment& shape : options.inputShape) {
      if (!isDue(shape)) continue;
      for (SizeChange& change : setOpenSizes(model, shape.name, sizesOf(shape))) {
        std::erase_if(changes,
                      [&](const SizeChange& each) { return each.input == change.input && each.axis == change.axis; });
        changes.push_back(std::move(change));
      }
    }
    for (const Assignment& value : options.inputValue) {
      if (!isDue(value)) continue;
      if (std::ranges::count(changes, findInput(model, value.name)->name, &SizeChange::input) > 0) {
        waiting_.push_back(&value);
      } else {
        setInputValue(model, value.name, elementsOf(value));
      }
    }
  }

  bool hasWaitingValues() const { return !waiting_.empty(); }

  /// Changes the sizes that the file fixes, and then gives their inputs any values.
  Steps finish(RewriteLog& log) {
    for (Steps run = changeFixedSizes(model_, std::exchange(changes, {}), log); run.step();) co_yield run.progress();
    for (const Assignment* value : std::exchange(waiting_, {})) setInputValue(model_, value->name, elementsOf(*value));
  }

  SizeChanges changes;

 private:
  Model& model_;
  std::vector<const Assignment*> waiting_;
};

/// Empty for the model's own.
Strings wantedOutputs(const Model& model, const Options& options) {
  Strings outputs = options.outputs;
  if (options.unusedOutput.empty()) return outputs;
  if (outputs.empty()) {
    for (const Value* output : model.mainGraph()->outputs()) outputs.push_back(output ? output->name : "");
  }
  for (const std::string& name : options.unusedOutput) {
    if (std::erase(outputs, name) == 0) fail("the model has no output ", quote(name), suggestion(name, outputs));
  }
  if (outputs.empty()) failUsage("--unused-output would leave no output");
  return outputs;
}

Steps cutAndResize(Model& model, const Options& options, bool changesFixedSizes, RewriteLog& log) {
  Strings cut;
  for (const std::string& word : options.inputs) cut.push_back(nameInCut(model, word));
  InputAssignments own(model, options, cut, false);
  if (!changesFixedSizes) own.changes.clear();
  // The sizes at a cut follow from those of the old inputs. Otherwise only what is kept needs to take new sizes.
  if (!cut.empty() || own.hasWaitingValues()) {
    for (Steps run = own.finish(log); run.step();) co_yield run.progress();
  }
  logChanges(model, "interface", log, [&] { cutGraph(model, options.inputs, wantedOutputs(model, options)); });
  InputAssignments ofCut(model, options, cut, true);
  if (!changesFixedSizes) ofCut.changes.clear();
  if (options.freezeInitializers) model.freezeDefaults(model.mainGraph());
  for (InputAssignments* each : {&own, &ofCut}) {
    for (Steps run = each->finish(log); run.step();) co_yield run.progress();
  }
  if (options.lastLogits) logChanges(model, "last-logits", log, [&model] { keepLastLogits(model); });
  if (options.unpadded) logChanges(model, "unpadded", log, [&model] { assumeNoPadding(model); });
  if (options.inputShape.empty() || !changesFixedSizes) co_return;
  inferModel(model);
  requireSizesFit(model);
}

}  // namespace

bool changesInterface(const Options& options) {
  return !options.inputShape.empty() || !options.inputValue.empty() || !options.inputs.empty() ||
         !options.outputs.empty() || !options.unusedOutput.empty() || options.freezeInitializers ||
         options.lastLogits || options.unpadded;
}

void changeInterface(Model& model, const Options& options) {
  RewriteLog log;
  cutAndResize(model, options, false, log).finish();
  changeInputForms(model, options, true);
  changeOutputForms(model, options);
  if (!options.rename.empty()) renamePorts(model, options.rename);
}

Steps runInterface(Job& job) { return cutAndResize(job.model, job.options, true, job.log); }

Steps runSizeCheck(Job& job) {
  requireSizesFit(job.model);
  co_return;
}

}  // namespace netlathe
