#include "verify/runnable_model.h"

#include <algorithm>
#include <utility>

#include "ir/clone.h"
#include "ir/traversal.h"
#include "ops/tflite/dialect.h"
#include "ops/tflite/layout.h"
#include "ops/tflite/signatures.h"

namespace netlathe {
namespace {

bool isTflite(const Model& model) { return &model.dialect() == &tfliteDialect(); }

Strings namesInOrder(std::span<Value* const> values) {
  Strings names;
  for (const Value* value : values) names.push_back(value ? value->name : "");
  return names;
}

/// The reader numbers tensors whose names are missing or repeated, and rewriting changes those numbers. So inputs and
/// outputs of that kind go by their places, and other results by no name.
void dropMadeUpNames(const Graph& graph) {
  const auto isMadeUp = [](const Value* value) {
    if (!value) return false;
    const tflite::Record notes = tflite::tensorNotes(*value);
    return notes.find("name") != nullptr || notes.number("unnamed") != 0;
  };
  for (const Node* node : graph.nodes()) {
    for (Value* result : node->outputs()) {
      if (isMadeUp(result)) result->name.clear();
    }
  }
  for (const auto& [side, ends] : {std::pair("output ", graph.outputs()), {"input ", graph.inputs()}}) {
    for (size_t place = 0; place < ends.size(); ++place) {
      if (isMadeUp(ends[place])) ends[place]->name = cat(side, place);
    }
  }
}

/// Older files do not tell a scalar from a tensor of unknown rank, and LiteRT takes both for a scalar.
void assumeStoredShapes(const Graph& graph) {
  for (Value* input : graph.inputs()) {
    if (!input->declaration || !input->declaration->type || input->declaration->type->shape) continue;
    Declaration declaration = *input->declaration;
    declaration.type->shape =
        declare(Type::tensor(input->element(), toDims(tflite::tensorNotes(*input).numbers("shape")))).shape;
    input->declaration = std::make_shared<const Declaration>(std::move(declaration));
  }
}

/// False if no node lacked a seed.
bool seedRandomNodes(Model& model) {
  bool changed = false;
  for (const Graph* graph : allGraphs(model)) {
    for (Node* node : graph->nodes()) {
      const std::string& type = node->op().type;
      const bool drops = type == "Dropout" && node->input(2);
      const bool draws = type.starts_with("Random") || type == "Multinomial" || type == "Bernoulli";
      if (!node->op().isStandard || !(drops || draws) || node->attribute("seed")) continue;
      node->attributes.push_back({"seed", drops ? AttributeValue(int64_t{1}) : AttributeValue(1.0F)});
      changed = true;
    }
  }
  return changed;
}

}  // namespace

RunnableModel::RunnableModel(const Model& model, std::string name, std::string file)
    : model_(cloneModel(model)), graph_(model_->mainGraph()), name_(std::move(name)), file_(std::move(file)) {
  if (seedRandomNodes(*model_)) file_.clear();
}

Strings RunnableModel::entryPoints() const {
  Strings keys{""};
  if (!isTflite(*model_)) return keys;
  for (const tflite::SignatureDef& signature : tflite::signaturesOf(*model_)) {
    if (signature.key.empty()) continue;
    if (signature.graph == model_->mainGraph()) std::erase(keys, "");
    keys.push_back(signature.key);
  }
  return keys;
}

RunnableModel RunnableModel::enteredAt(const std::string& key) const {
  RunnableModel entered(*model_, name_, file_);
  entered.key_ = key;
  entered.formerInputNames = formerInputNames;
  if (!isTflite(*model_)) return entered;
  tflite::SignatureDef signature{.graph = entered.graph_};
  if (!key.empty()) {
    const auto signatures = tflite::signaturesOf(*entered.model_);
    const auto found = std::ranges::find(signatures, key, &tflite::SignatureDef::key);
    if (found == signatures.end()) fail(printable(name_), " has no signature ", quote(key));
    signature = *found;
  }
  entered.graph_ = signature.graph;
  if (!entered.isAtMainGraph() || formerInputNames.empty())
    entered.formerInputNames = namesInOrder(signature.graph->inputs());
  assumeStoredShapes(*signature.graph);
  dropMadeUpNames(*signature.graph);
  for (const auto* ends : {&signature.outputs, &signature.inputs}) {
    for (const auto& [name, value] : *ends) value->name = name;
  }
  return entered;
}

Strings RunnableModel::outputNames() const { return namesInOrder(graph_->outputs()); }

LoadOptions RunnableModel::loadOptions() const {
  return {.file = file_, .signature = isAtMainGraph() ? "" : key_, .signatureOutputs = outputNames()};
}

void RunnableModel::expose(std::span<Value* const> results) {
  for (Value* result : results) {
    if (!result->isOutput()) model_->addOutput(graph_, result);
  }
  // The plan would be stale, and LiteRT does not read it.
  std::erase_if(model_->header.metadata, [](const MetadataEntry& entry) { return entry.key == tflite::kArenaPlan; });
  file_.clear();
}

}  // namespace netlathe
