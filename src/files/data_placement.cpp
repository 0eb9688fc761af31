#include "files/data_placement.h"

#include <memory>
#include <unordered_set>
#include <utility>

#include "formats/onnx/onnx_format.h"
#include "formats/onnx/placed_payload.h"
#include "io/path.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

Values storedWeights(const Model& model) {
  Values weights;
  for (const Graph* graph : allGraphs(model)) {
    for (Value* value : graph->initializers()) {
      if (value->tensor->payload && value->tensor->payload->size() >= kSmallestExternalWeight) weights.push_back(value);
    }
  }
  return weights;
}

void storeExternally(Value& weight, PayloadRef payload) {
  auto moved = std::make_shared<Tensor>(*weight.tensor);
  moved->payload = std::move(payload);
  moved->encoding = Encoding::External;
  weight.tensor = std::move(moved);
}

void leaveInPlace(const ModelFile& file, Value& weight) {
  const SourceRange range = *weight.tensor->payload->range();
  const size_t folderLength = folderPrefix(file.sources[0]->name()).size();
  storeExternally(weight, std::make_shared<PlacedPayload>(range, range.source->name().substr(folderLength)));
}

}  // namespace

void moveWeightsOut(Model& model) {
  for (Value* weight : storedWeights(model)) storeExternally(*weight, weight->tensor->payload);
}

bool canBeReused(const Source& data) {
  const OpenedFile* file = OpenedFile::of(data);
  return !file || !file->isLinkedIn;
}

void leaveWeightsInPlace(const ModelFile& file) {
  for (Value* weight : storedWeights(*file.model)) {
    const SourceRange* range = weight->tensor->payload->range();
    const bool moves = !range || !canBeReused(*range->source);
    if (moves) storeExternally(*weight, weight->tensor->payload);
    if (!moves && range->source != file.sources[0]) leaveInPlace(file, *weight);
  }
}

void keepDataFiles(const ModelFile& file) {
  for (const Graph* graph : allGraphs(*file.model)) {
    for (Value* value : graph->initializers()) {
      if (value->tensor->encoding != Encoding::External) continue;
      auto inside = std::make_shared<Tensor>(*value->tensor);
      inside->encoding = Encoding::Raw;
      value->tensor = std::move(inside);
    }
  }
  for (Value* weight : storedWeights(*file.model)) {
    const SourceRange* range = weight->tensor->payload->range();
    if (range && range->source != file.sources[0]) leaveInPlace(file, *weight);
  }
}

std::vector<SourceRef> reusedDataFiles(const Model& model) {
  std::vector<SourceRef> sources;
  std::unordered_set<const Source*> seen;
  for (const Value* weight : storedWeights(model)) {
    const auto* placed = dynamic_cast<const PlacedPayload*>(weight->tensor->payload.get());
    if (placed && seen.insert(placed->range()->source.get()).second) sources.push_back(placed->range()->source);
  }
  return sources;
}

}  // namespace netlathe
