#include "ops/tflite/layout.h"

#include <utility>

#include "base/error.h"
#include "base/hash.h"
#include "base/sort.h"
#include "ops/tflite/dialect.h"

namespace netlathe::tflite {
namespace {

const DeclaredType* statedTypeOf(const Value& value) {
  return value.declaration && value.declaration->type ? &*value.declaration->type : nullptr;
}

uint64_t withNumbers(uint64_t hash, const Ints& numbers) {
  for (const int64_t number : numbers) hash = combineHash(hash, static_cast<uint64_t>(number));
  return combineHash(hash, numbers.size());
}

Ints storageOf(const Value& value) {
  Ints storage{static_cast<int64_t>(value.kind())};
  const DeclaredType* type = statedTypeOf(value);
  if (!type) return storage;
  storage.push_back(static_cast<int64_t>(type->element));
  if (!type->shape) return storage;
  for (const DeclaredDim& dim : *type->shape) storage.push_back(dim.number.value_or(-1));
  return storage;
}

}  // namespace

Record tensorNotes(const Value& value) {
  static const Table& table = tableNamed("Tensor");
  return parseNotes(table, statedTypeOf(value) ? std::string_view(statedTypeOf(value)->extra) : std::string_view());
}

Ints storedShape(const Value& value, const Record& notes) {
  Ints shape = notes.numbers("shape");
  const DeclaredType* type = statedTypeOf(value);
  if (!type || !type->shape) return shape;
  if (shape.size() != type->shape->size()) shape.assign(type->shape->size(), 1);
  for (size_t axis = 0; axis < shape.size(); ++axis) shape[axis] = (*type->shape)[axis].number.value_or(shape[axis]);
  return shape;
}

FileLayout::FileLayout(const Model& model) : indices_(model.valueLimit(), -1) {
  for (const Graph* graph : subgraphsOf(model)) {
    numberTensors(*graph);
    for (const Value* tensor : tensors_.back()) hash_ = withNumbers(hash_, storageOf(*tensor));
    hash_ = withNumbers(withNumbers(hash_, indicesOf(graph->inputs())), indicesOf(graph->outputs()));
    for (const Node* node : graph->nodes()) {
      hash_ = withNumbers(withNumbers(hash_, indicesOf(node->inputs())), indicesOf(node->outputs()));
      hash_ = withNumbers(hash_, Ints(node->op().type.begin(), node->op().type.end()));
    }
  }
}

void FileLayout::numberTensors(const Graph& graph) {
  std::vector<std::pair<int64_t, uint32_t>> order;
  Values values;
  const auto add = [&](Value* value) {
    if (!value || std::exchange(indices_[value->number()], 0) == 0) return;
    const bool isNew = !statedTypeOf(*value) || statedTypeOf(*value)->extra.empty();
    order.emplace_back(isNew ? INT64_MAX : tensorNotes(*value).number("index"), values.size());
    values.push_back(value);
  };
  for (Value* input : graph.inputs()) add(input);
  for (Value* constant : graph.initializers()) add(constant);
  for (const Node* node : graph.nodes()) {
    for (Value* result : node->outputs()) add(result);
  }
  sortStably(order);
  Values& tensors = tensors_.emplace_back();
  for (const auto& [index, position] : order) {
    indices_[values[position]->number()] = static_cast<int64_t>(tensors.size());
    tensors.push_back(values[position]);
  }
}

int64_t FileLayout::indexOf(const Value* value) const {
  if (value && indices_[value->number()] < 0) fail("the value ", quote(value->name), " is undefined");
  return value ? indices_[value->number()] : -1;
}

Ints FileLayout::indicesOf(std::span<Value* const> values) const {
  Ints indices;
  for (const Value* value : values) indices.push_back(indexOf(value));
  return indices;
}

void markAsCurrent(MetadataEntry& entry, const FileLayout& layout) {
  Record notes = parseNotes(tableNamed("Metadata"), entry.extra);
  notes.setNumber("layout", layout.hash());
  entry.extra = notesOf(notes);
}

bool isStale(const MetadataEntry& entry, const FileLayout& layout) {
  const int64_t madeFor = parseNotes(tableNamed("Metadata"), entry.extra).number("layout");
  return madeFor != 0 && madeFor != layout.hash();
}

}  // namespace netlathe::tflite
