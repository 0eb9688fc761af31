#include "ops/tflite/signatures.h"

#include <unordered_map>
#include <unordered_set>

#include "base/error.h"
#include "ops/tflite/layout.h"

namespace netlathe::tflite {
namespace {

SignatureDef::Ends namedEnds(std::span<const Record> maps, std::span<Value* const> values) {
  std::unordered_map<int64_t, Value*> byOldIndex;
  for (Value* value : values) {
    if (value) byOldIndex.try_emplace(tensorNotes(*value).number("index") - 1, value);
  }
  SignatureDef::Ends ends;
  std::unordered_set<const Value*> named{nullptr};
  for (const Record& map : maps) {
    const auto found = byOldIndex.find(map.number("tensor_index"));
    if (found == byOldIndex.end()) continue;
    named.insert(found->second);
    ends.emplace_back(map.text("name"), found->second);
  }
  for (Value* value : values) {
    if (named.insert(value).second) ends.emplace_back(value->name, value);
  }
  return ends;
}

}  // namespace

SignatureDef currentSignature(const Model& model, const Record& table) {
  std::string key(table.text("signature_key"));
  const auto number = static_cast<size_t>(table.number("subgraph_index"));
  if (number > model.functions().size()) fail("the signature ", quote(key), " has no subgraph");
  Graph* graph = number == 0 ? model.mainGraph() : model.functions()[number - 1]->body;
  return {std::move(key), graph, namedEnds(table.records("inputs"), graph->inputs()),
          namedEnds(table.records("outputs"), graph->outputs())};
}

std::vector<SignatureDef> signaturesOf(const Model& model) {
  const Record file = parseNotes(tableNamed("Model"), model.header.extra);
  std::vector<SignatureDef> signatures;
  for (const Record& table : file.records("signature_defs")) signatures.push_back(currentSignature(model, table));
  return signatures;
}

}  // namespace netlathe::tflite
