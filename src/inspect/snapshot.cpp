#include "inspect/snapshot.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include "analysis/inference.h"
#include "analysis/summary.h"
#include "analysis/weights.h"
#include "base/sort.h"
#include "base/text.h"
#include "inspect/operator_form.h"
#include "inspect/snapshot_items.h"
#include "ir/clone.h"
#include "ir/verifier.h"

namespace netlathe {
namespace {

constexpr std::array<std::string_view, 4> kValueKindNames = {"input", "constant", "result", "undefined"};

class Snapshot {
 public:
  explicit Snapshot(const Model& original) : model_(cloneModel(original)), ids_(*model_), fault_(findFault(*model_)) {
    for (const Graph* graph : ids_.graphs()) graphIds_.emplace(graph->id(), graphIds_.size());
    if (!fault_) inferModel(*model_);
  }

  std::string text() const {
    Json head;
    if (fault_) head["fault"] = *fault_;
    Json& graphs = head["graphs"];
    for (const Graph* graph : ids_.graphs()) graphs.push_back(describe(*graph));
    head["dialect"] = model_->dialect().name();
    Json& opsets = head["opsets"] = Json::object();
    for (const Opset& opset : model_->header.opsets) opsets[std::string(canonicalDomain(opset.domain))] = opset.version;
    Json& forms = head["operators"] = Json::object();
    std::unordered_set<const Operator*> seen;
    for (const Node* node : ids_.nodes()) {
      if (!seen.insert(&node->op()).second || !signatureOf(node->op())) continue;
      forms[operatorLabel(node->op())] = Json::parse(describeOperator(node->op()));
    }
    // Each entry becomes text at once, as a tree of all of them would take many times the memory.
    std::string text = dumpJson(head);
    text.back() = ',';
    text += "\"nodes\":[";
    for (const Node* node : ids_.nodes()) text += cat(text.back() == '[' ? "" : ",", dumpJson(describe(*node)));
    text += "],\"values\":[";
    for (const Value* value : ids_.values()) text += cat(text.back() == '[' ? "" : ",", dumpJson(describe(*value)));
    return text + "]}";
  }

 private:
  Json idsOf(std::span<Value* const> values) const {
    Json list = Json::array();
    for (const Value* value : values) list.push_back(value ? Json(ids_.of(*value)) : Json());
    return list;
  }

  Json describe(const Graph& graph) const {
    Json json;
    json["name"] = graph.name;
    if (graph.owner()) json["owner"] = ids_.of(graph.owner()->id()).value_or(0);
    for (const Function* function : model_->functions()) {
      if (function->body == &graph) json["function"] = cat(function->domain, '.', function->name);
    }
    json["inputs"] = idsOf(graph.inputs());
    json["outputs"] = idsOf(graph.outputs());
    return json;
  }

  Json describe(const Attribute& attribute, const Operator& op) const {
    Json json = describeAttribute(attribute);
    // Those of a Constant are given with its result.
    if (const auto* tensor = attribute.as<TensorRef>(); tensor && op.type != "Constant" && holdsNumbers(**tensor)) {
      json["count"] = (*tensor)->count();
      json["elements"] = firstElements(**tensor);
    }
    const auto* number = attribute.as<int64_t>();
    if (number && *number > 0 && *number <= UINT8_MAX && namesElementType(op, attribute.name)) {
      json["elementType"] = elementName(static_cast<ElementType>(*number));
    }
    for (const Graph* graph : attribute.graphs()) {
      json["kind"] = "graphs";
      json["value"].push_back(graphIds_.at(graph->id()));
    }
    return json;
  }

  Json describe(const Node& node) const {
    Json json;
    json["name"] = node.name;
    json["operator"] = operatorLabel(node.op());
    json["graph"] = graphIds_.at(node.graph()->id());
    json["inputs"] = idsOf(node.inputs());
    json["outputs"] = idsOf(node.outputs());
    Json& attributes = json["attributes"] = Json::array();
    for (const Attribute& attribute : node.attributes) attributes.push_back(describe(attribute, node.op()));
    return json;
  }

  Json describe(const Value& value) const {
    Json json;
    json["name"] = value.name;
    json["kind"] = kValueKindNames[static_cast<size_t>(value.kind())];
    const bool isDeclaredOnly = value.type.kind == TypeKind::Unknown && value.declaration && value.declaration->type;
    json["type"] = (isDeclaredOnly ? typeOf(*value.declaration->type) : value.type).toString();
    if (value.producer()) json["producer"] = ids_.of(value.producer()->id()).value_or(0);
    if (const TensorRef weight = weightOf(value)) {
      json["bytes"] = weight->byteSize();
      describeElements(*weight, json);
    }
    describeQuantization(value.type, json);
    return json;
  }

  std::unique_ptr<Model> model_;
  Numbering ids_;
  std::optional<std::string> fault_;
  std::map<GraphId, size_t> graphIds_;
};

using NodeLinks = std::vector<std::vector<NodeId>>;

/// The ascending ids of the nodes of `goal` among `pending` and all that `links` leads to from there.
Json reachedNodes(std::vector<NodeId> pending, const NodeLinks& links, const Numbering& goal) {
  std::unordered_set<NodeId> seen;
  std::vector<uint32_t> reached;
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    if (const std::optional<uint32_t> place = goal.of(id)) {
      reached.push_back(*place);
    } else {
      const std::vector<NodeId>& next = links[static_cast<uint32_t>(id)];
      pending.insert(pending.end(), next.begin(), next.end());
    }
  }
  sortStably(reached);
  return reached;
}

}  // namespace

std::string describeGraph(const Model& model) { return Snapshot(model).text(); }

std::string describeStatistics(const Tensor& tensor) {
  Json json = Json::parse(describeWeight(tensor));
  json["elements"] = firstElements(tensor);
  return dumpJson(json);
}

std::string describeChanges(const Model& model, const Numbering& before, const RewriteLog& log) {
  const Numbering after(model);
  NodeLinks sources(model.nodeLimit());
  NodeLinks successors(model.nodeLimit());
  std::vector<std::optional<uint32_t>> origins(model.nodeLimit());
  for (uint32_t number = 0; number < model.nodeLimit(); ++number) {
    sources[number] = model.node(NodeId{number})->derivedFrom;
    origins[number] = before.of(NodeId{number});
    for (const NodeId source : sources[number]) {
      successors[static_cast<uint32_t>(source)].push_back(NodeId{number});
      if (!origins[number]) origins[number] = origins[static_cast<uint32_t>(source)];
    }
  }

  std::map<std::string_view, std::pair<uint64_t, Rewrite>> byRule;
  for (const Rewrite& rewrite : log.rewrites) {
    auto& [count, all] = byRule[rewrite.rule];
    ++count;
    all.removed.insert(all.removed.end(), rewrite.removed.begin(), rewrite.removed.end());
    all.added.insert(all.added.end(), rewrite.added.begin(), rewrite.added.end());
  }

  Json json;
  Json& rules = json["rules"] = Json::array();
  for (const auto& [rule, total] : byRule) {
    Json& entry = rules.emplace_back();
    entry["rule"] = rule;
    entry["count"] = total.first;
    entry["before"] = reachedNodes(total.second.removed, sources, before);
    entry["after"] = reachedNodes(total.second.added, successors, after);
  }
  Json& list = json["origins"] = Json::array();
  for (const Node* node : after.nodes()) {
    const std::optional<uint32_t>& origin = origins[node->number()];
    list.push_back(origin ? Json(*origin) : Json());
  }
  return dumpJson(json);
}

}  // namespace netlathe
