#include <algorithm>

#include "api/transforms.h"
#include "passes/interface.h"

namespace netlathe {
namespace {

/// Applies the shapes and values either of the inputs that `options.inputs` makes, or of all others.
void assignInputs(Model& model, const Options& options, bool ofCut) {
  const auto isDue = [&](const Assignment& assignment) {
    const Strings& cut = options.inputs;
    return ofCut == (assignment.name.empty() ? !cut.empty() : std::count(cut.begin(), cut.end(), assignment.name) > 0);
  };
  for (const Assignment& shape : options.inputShape) {
    if (isDue(shape)) setInputShape(model, shape.name, sizesOf(shape));
  }
  for (const Assignment& value : options.inputValue) {
    if (isDue(value)) setInputValue(model, value.name, elementsOf(value));
  }
}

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

}  // namespace

bool changesInterface(const Options& options) {
  return !options.inputShape.empty() || !options.inputValue.empty() || !options.inputs.empty() ||
         !options.outputs.empty() || !options.unusedOutput.empty() || options.freezeInitializers;
}

void changeInterface(Model& model, const Options& options) {
  // The shapes of the original inputs come first, as the shapes at a cut follow from them.
  assignInputs(model, options, false);
  extractSubgraph(model, options.inputs, wantedOutputs(model, options));
  assignInputs(model, options, true);
  if (options.freezeInitializers) model.freezeDefaults(model.mainGraph());
}

Steps runInterface(Job& job) {
  logChanges(job.model, "interface", job.log, [&job] { changeInterface(job.model, job.options); });
  co_return;
}

}  // namespace netlathe
