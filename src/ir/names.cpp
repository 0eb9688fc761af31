#include "ir/names.h"

#include <string>
#include <unordered_map>
#include <vector>

#include "base/name_set.h"
#include "base/text.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

struct Label {
  std::string* name;
  /// What a missing name is made from.
  std::string_view stem;
};

/// The first holder of a name keeps it. Others get a numbered one, after all that keep theirs are known.
void makeUnique(const std::vector<Label>& labels) {
  NameSet taken(labels.size());
  std::vector<Label> waiting;
  for (const Label& label : labels) {
    if (label.name->empty() || !taken.insert(*label.name)) waiting.push_back(label);
  }
  std::unordered_map<std::string, uint32_t> counters;
  for (const Label& label : waiting) {
    const std::string stem = label.name->empty() ? std::string(label.stem) : *label.name;
    uint32_t& counter = counters[stem];
    do {
      *label.name = cat(stem, '_', ++counter);
    } while (!taken.insert(*label.name));
  }
}

void nameValuesWithin(const Model& model, Graph* top, std::vector<bool>& listed) {
  std::vector<Label> labels;
  const auto list = [&](Value* value) {
    if (!value || listed[value->number()]) return;
    listed[value->number()] = true;
    labels.push_back({&value->name, value->producer() ? std::string_view(value->producer()->op().type) : "value"});
  };
  if (top == model.mainGraph()) {
    for (Value* input : top->inputs()) list(input);
    for (Value* output : top->outputs()) list(output);
  }
  for (const Graph* graph : graphsWithin(top)) {
    for (Value* input : graph->inputs()) list(input);
    for (Value* initializer : graph->initializers()) list(initializer);
    for (const Node* node : graph->nodes()) {
      for (Value* result : node->outputs()) list(result);
    }
  }
  makeUnique(labels);
}

}  // namespace

void assignNames(Model& model) {
  std::vector<bool> listed(model.valueLimit());
  nameValuesWithin(model, model.mainGraph(), listed);
  for (const Function* function : model.functions()) nameValuesWithin(model, function->body, listed);
  for (const Graph* graph : allGraphs(model)) {
    std::vector<Label> labels;
    for (Node* node : graph->nodes()) {
      if (!node->name.empty()) labels.push_back({&node->name, {}});
    }
    makeUnique(labels);
  }
}

}  // namespace netlathe
