#include "inspect/difference.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "analysis/labels.h"
#include "analysis/matching.h"
#include "base/text.h"
#include "inspect/interface_changes.h"
#include "ir/traversal.h"
#include "passes/finish.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

Values weightsOfModel(const Model& model) {
  Values weights;
  for (const Graph* graph : allGraphs(model)) {
    for (Value* weight : graph->initializers()) weights.push_back(weight);
  }
  return weights;
}

std::string operandLabel(const Value* value) {
  if (!value) return "nothing";
  return value->name.empty() ? typeLabel(*value) : value->name;
}

/// Empty for what is too long to show.
std::string shortAttributeText(const Attribute& attribute) {
  if (const auto* number = attribute.as<int64_t>()) return cat(*number);
  if (const auto* number = attribute.as<float>()) return cat(*number);
  if (const auto* text = attribute.as<std::string>()) return quote(*text);
  const auto* numbers = attribute.as<Ints>();
  return numbers && numbers->size() <= 8 ? cat('[', join(*numbers, ","), ']') : "";
}

/// Compares each pair of weights once, and reads them only up to their first difference.
class WeightComparer {
 public:
  WeightComparer(const Model& before, const Model& after, Difference& difference)
      : pairedBefore_(before.valueLimit()), pairedAfter_(after.valueLimit()), difference_(difference) {}

  void pair(const Value& before, const Value& after) {
    if (!compared_.insert((uint64_t{before.number()} << 32) | after.number()).second) return;
    pairedBefore_[before.number()] = true;
    pairedAfter_[after.number()] = true;
    if (before.name != after.name) ++difference_.renamed;
    const std::string type = typeLabel(*before.tensor);
    std::string detail;
    if (const std::string now = typeLabel(*after.tensor); type != now) {
      detail = cat("becomes ", now);
    } else if (!sameQuantization(before.type, after.type)) {
      detail = "quantization differs";
    } else if (!sameTensor(*before.tensor, *after.tensor)) {
      detail = "values differ";
    } else {
      return;
    }
    if (before.name != after.name && !after.name.empty()) detail += cat(", as ", after.name);
    difference_.weights.push_back({ChangeKind::Changed, before.name, type, detail});
  }

  /// For the weights that no pair of nodes reads in the same place.
  void pairTheRest(const Values& before, const Values& after) {
    pairBy(before, after, [](const Value& weight) { return weight.name; });
    pairBy(before, after, [](const Value& weight) { return cat(fingerprint(*weight.tensor)); });
    listUnpaired(before, pairedBefore_, ChangeKind::Removed);
    listUnpaired(after, pairedAfter_, ChangeKind::Added);
  }

 private:
  void pairBy(const Values& before, const Values& after, std::string (*keyOf)(const Value&)) {
    std::unordered_map<std::string, Values> unpaired;
    for (size_t index = after.size(); index-- > 0;) {
      if (!pairedAfter_[after[index]->number()]) unpaired[keyOf(*after[index])].push_back(after[index]);
    }
    unpaired.erase("");
    for (const Value* weight : before) {
      const auto found = pairedBefore_[weight->number()] ? unpaired.end() : unpaired.find(keyOf(*weight));
      if (found == unpaired.end() || found->second.empty()) continue;
      pair(*weight, *found->second.back());
      found->second.pop_back();
    }
  }

  void listUnpaired(const Values& weights, const std::vector<bool>& isPaired, ChangeKind kind) {
    for (const Value* weight : weights) {
      if (!isPaired[weight->number()]) difference_.weights.push_back({kind, weight->name, typeLabel(*weight->tensor)});
    }
  }

  std::vector<bool> pairedBefore_;
  std::vector<bool> pairedAfter_;
  std::unordered_set<uint64_t> compared_;
  Difference& difference_;
};

class ModelComparer {
 public:
  ModelComparer(const Model& before, const Model& after, Difference& difference)
      : before_(before),
        after_(after),
        difference_(difference),
        matching_(before, after),
        weights_(before, after, difference) {}

  void compare() {
    compareMainGraphs();
    compareFunctions();
    for (const Graph* graph : allGraphs(before_)) {
      for (const Node* node : graph->nodes()) compareWithPartner(*node);
    }
    for (const Graph* graph : allGraphs(after_)) {
      for (const Node* node : graph->nodes()) {
        if (!matching_.isTaken(*node)) listNode(ChangeKind::Added, *node, {});
      }
    }
    weights_.pairTheRest(weightsOfModel(before_), weightsOfModel(after_));
  }

 private:
  /// Two constants always correspond: if they differ, that is a change of the weight and not of what reads it.
  bool correspond(const Value* before, const Value* after) {
    if (!before || !after) return before == after;
    if (before->kind() != after->kind()) return false;
    if (before->kind() == ValueKind::Undefined) return before->name == after->name;
    if (before->kind() != ValueKind::Constant) return matching_.partner(*before) == after;
    weights_.pair(*before, *after);
    return true;
  }

  void compareInputs(const Graph& before) {
    for (const Value* input : before.inputs()) {
      const Value* partner = matching_.partner(*input);
      if (partner && input->tensor && partner->tensor) weights_.pair(*input, *partner);
    }
  }

  void compareMainGraphs() {
    compareInputs(*before_.mainGraph());
    std::unordered_map<std::string_view, const Value*> outputs;
    for (const Value* output : after_.mainGraph()->outputs()) {
      if (output) outputs.emplace(output->name, output);
    }
    for (const Value* output : before_.mainGraph()->outputs()) {
      const auto found = output ? outputs.find(output->name) : outputs.end();
      if (found == outputs.end() || correspond(output, found->second)) continue;
      difference_.interface.push_back({ChangeKind::Changed, output->name, "output", "comes from another node"});
    }
    for (const Value* input : before_.mainGraph()->inputs()) {
      const Value* partner = matching_.partner(*input);
      if (!partner || sameQuantization(input->type, partner->type)) continue;
      difference_.interface.push_back({ChangeKind::Changed, input->name, "input", "quantization differs"});
    }
  }

  bool sameBoundary(const Graph& before, const Graph& after) {
    compareInputs(before);
    return before.inputs().size() == after.inputs().size() &&
           std::ranges::equal(before.outputs(), after.outputs(),
                              [this](const Value* a, const Value* b) { return correspond(a, b); });
  }

  void compareFunctions() {
    std::unordered_set<const Function*> paired;
    for (const Function* function : before_.functions()) {
      const Function* partner = matching_.partner(*function);
      if (!partner) {
        difference_.interface.push_back({ChangeKind::Removed, function->name, "function"});
        continue;
      }
      paired.insert(partner);
      Strings details;
      if (!sameBoundary(*function->body, *partner->body)) details.emplace_back("inputs or outputs differ");
      compareAttributes(function->attributeDefaults, partner->attributeDefaults, details);
      if (details.empty()) continue;
      difference_.interface.push_back({ChangeKind::Changed, function->name, "function", join(details, "; ")});
    }
    for (const Function* function : after_.functions()) {
      if (!paired.contains(function)) difference_.interface.push_back({ChangeKind::Added, function->name, "function"});
    }
  }

  bool sameAttribute(const Attribute& before, const Attribute& after) {
    // An attribute of a kind that is not understood lies whole in `extra`.
    if (before.as<std::monostate>() && before.extra != after.extra) return false;
    if (before.graphs().empty()) return sameAttributeValue(before.value, after.value);
    return std::ranges::equal(before.graphs(), after.graphs(),
                              [this](const Graph* a, const Graph* b) { return sameBoundary(*a, *b); });
  }

  void compareAttributes(const Attributes& before, const Attributes& after, Strings& details) {
    std::unordered_map<std::string_view, const Attribute*> unpaired;
    for (const Attribute& attribute : after) unpaired.emplace(attribute.name, &attribute);
    for (const Attribute& attribute : before) {
      const auto partner = unpaired.extract(attribute.name);
      if (!partner) {
        details.push_back(cat(attribute.name, " is removed"));
      } else if (!sameAttribute(attribute, *partner.mapped())) {
        const std::string was = shortAttributeText(attribute);
        const std::string now = shortAttributeText(*partner.mapped());
        details.push_back(cat(attribute.name, was.empty() || now.empty() ? " differs" : cat(": ", was, " -> ", now)));
      }
    }
    for (const Attribute& attribute : after) {
      if (unpaired.contains(attribute.name)) details.push_back(cat(attribute.name, " is added"));
    }
  }

  bool sameOrderingEdges(const Node& before, const Node& after) const {
    std::unordered_set<const Node*> partners;
    for (const Node* earlier : before.runsAfter()) partners.insert(matching_.partner(*earlier));
    return partners == std::unordered_set<const Node*>(after.runsAfter().begin(), after.runsAfter().end());
  }

  void compareWithPartner(const Node& node) {
    const Node* partner = matching_.partner(node);
    if (!partner) {
      listNode(ChangeKind::Removed, node, {});
      return;
    }
    if (nameOfNode(node) != nameOfNode(*partner)) ++difference_.renamed;
    Strings details;
    if (node.version() != partner->version())
      details.push_back(cat("version: ", node.version(), " -> ", partner->version()));
    for (size_t index = 0; index < std::max(node.inputs().size(), partner->inputs().size()); ++index) {
      if (correspond(node.input(index), partner->input(index))) continue;
      const std::string was = operandLabel(node.input(index));
      const std::string now = operandLabel(partner->input(index));
      details.push_back(cat("operand ", index, was == now ? " comes from another node" : cat(": ", was, " -> ", now)));
    }
    const auto sameResult = [](const Value* a, const Value* b) {
      return a && b ? sameQuantization(a->type, b->type) : a == b;
    };
    if (!std::ranges::equal(node.outputs(), partner->outputs(), sameResult)) details.emplace_back("results differ");
    compareAttributes(node.attributes, partner->attributes, details);
    if (!sameOrderingEdges(node, *partner)) details.emplace_back("ordering edges differ");
    if (!details.empty()) listNode(ChangeKind::Changed, node, details);
  }

  void listNode(ChangeKind kind, const Node& node, const Strings& details) {
    difference_.nodes.push_back({kind, nameOfNode(node), operatorLabel(node.op()), join(details, "; ")});
  }

  const Model& before_;
  const Model& after_;
  Difference& difference_;
  Matching matching_;
  WeightComparer weights_;
};

}  // namespace

Difference diffModels(Model& before, Model& after) {
  Difference difference{.before = summarize(before), .after = summarize(after)};
  prepareModel(before);
  prepareModel(after);
  difference.interface = interfaceChanges(before, after);
  ModelComparer(before, after, difference).compare();
  return difference;
}

}  // namespace netlathe
