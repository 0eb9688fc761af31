#include "edit/user_rules.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "analysis/inference.h"
#include "analysis/summary.h"
#include "base/error.h"
#include "edit/edit_literals.h"
#include "edit/edit_operators.h"
#include "edit/misfit.h"
#include "edit/tflite_fit.h"
#include "inspect/snapshot_items.h"
#include "passes/optimizer.h"
#include "rewrite/patch.h"

namespace netlathe {
namespace {

constexpr std::string_view kUserPassName = "user-rules";

/// A rule that needs more rewrites than these, or more walks, is taken never to stop.
constexpr uint64_t kSpareRewrites = 10'000;
constexpr uint64_t kRewritesForEachNode = 16;
constexpr uint64_t kMostFiringWalks = 100;

Json numbersOfValues(std::span<Value* const> values) {
  Json list = Json::array();
  for (const Value* value : values) list.push_back(value ? Json(value->number()) : Json());
  return list;
}

Json nodeForRule(const Node& node) {
  Json json;
  json["name"] = node.name;
  json["operator"] = operatorLabel(node.op());
  json["inputs"] = numbersOfValues(node.inputs());
  json["outputs"] = numbersOfValues(node.outputs());
  Json& attributes = json["attributes"] = Json::array();
  for (const Attribute& attribute : node.attributes) attributes.push_back(describeAttribute(attribute));
  return json;
}

Json valueForRule(const Value& value) {
  Json json;
  json["name"] = value.name;
  json["uses"] = value.uses().size();
  if (value.type.isTensor() && value.element() != ElementType::Undefined) json["type"] = elementName(value.element());
  if (value.shape()) {
    Json& shape = json["shape"] = Json::array();
    for (const Dim size : *value.shape())
      shape.push_back(size.isNumber() ? Json(size.number()) : Json(size.toString()));
  }
  if (const Node* producer = value.producer(); producer && !producer->kept && !producer->malformed) {
    json["producer"] = producer->number();
  }
  if (value.constant()) {
    json["isConstant"] = true;
    describeElements(*value.constant(), json);
  }
  describeQuantization(value.type, json);
  return json;
}

Value* valueByNumber(const Model& model, const Json& number) {
  return number.is_null() ? nullptr : model.value(ValueId{number.get<uint32_t>()});
}

Node* draftForRule(Patch& patch, const Json& request, const std::vector<PayloadRef>& buffers) {
  const auto label = request.at("operator").get<std::string>();
  if (const Opset opset = opsetOfLabel(patch.model(), label); opset.version > 0) patch.import(opset);
  const Operator* op = findLabelledOperator(patch.model(), label, patch.graph());
  Values inputs;
  for (const Json& number : request.at("inputs")) inputs.push_back(valueByNumber(patch.model(), number));
  Attributes attributes;
  for (const auto& [name, value] : request.at("attributes").items()) {
    attributes.push_back({name, readAttributeValue(*op, name, nullptr, value, buffers)});
  }
  return patch.node(op, std::move(inputs), request.at("outputs").get<size_t>(), std::move(attributes));
}

/// No shape rule knows the quantization of a new result, or a type that the file chooses, so it has those of the
/// value that it replaces. Moving data changes neither.
void inheritStatedType(Patch& patch, const Value& from, Value& to) {
  const Node& producer = *to.producer();
  if (producer.has(kMovesData) && producer.op().definition->infer) return;
  const Type stated = choosesResultType(producer) ? from.type : Type::tensor(to.element());
  to.declaration = std::make_shared<const Declaration>(Declaration{declare(stated)});
  to.type.quantization = from.type.quantization;
  patch.infer(to.producer());
}

/// The drafts that the replacements need: a rule may draft others that it then does not use.
Nodes neededDrafts(const Patch& patch) {
  std::unordered_set<const Node*> producers;
  for (const auto& [from, to] : patch.replacements()) producers.insert(to->producer());
  Nodes needed;
  for (size_t index = patch.drafts().size(); index-- > 0;) {
    Node* draft = patch.drafts()[index];
    if (!producers.contains(draft)) continue;
    needed.push_back(draft);
    for (const Value* operand : draft->inputs()) producers.insert(operand ? operand->producer() : nullptr);
  }
  std::ranges::reverse(needed);
  return needed;
}

/// Empty if nothing is wrong with them.
std::string findFaultOfDrafts(const Patch& patch) {
  for (Node* draft : neededDrafts(patch)) {
    std::string fault = findOperatorFault(patch.model(), draft->op(), draft->graph());
    if (!fault.empty()) return fault;
    if (patch.model().dialect().statesTypes()) completeOptions(*draft);
    fault = findMisfit(patch.model(), *draft);
    if (!fault.empty()) return cat("the new ", quote(operatorLabel(draft->op())), ' ', fault);
  }
  return {};
}

/// The graph notes the types of an unknown operator's results, as no later inference finds them.
void declareResults(const Node& node) {
  auto& declarations = node.graph()->valueDeclarations;
  for (const Value* result : node.outputs()) {
    if (!result || result->name.empty() || result->isOutput() || result->type.kind == TypeKind::Unknown) continue;
    std::erase_if(declarations, [result](const auto& entry) { return entry.first == result->name; });
    declarations.emplace_back(result->name, Declaration{declare(result->type)});
  }
}

std::unordered_set<std::string> builtInNames() {
  std::unordered_set<std::string> names{std::string(kUserPassName)};
  for (const Pipeline& pipeline : passCatalogue().pipelines) names.emplace(pipeline.name);
  for (const Pass* pass : passCatalogue().passes) {
    names.emplace(pass->name);
    for (const Rule& rule : pass->rules) names.emplace(rule.name);
  }
  return names;
}

}  // namespace

std::string RuleCall::answer(std::string_view request, const std::vector<PayloadRef>& buffers) {
  try {
    const Json json = Json::parse(request);
    const Model& model = patch_.model();
    if (json.contains("node")) return dumpJson(nodeForRule(*model.node(NodeId{json.at("node").get<uint32_t>()})));
    if (json.contains("value")) return dumpJson(valueForRule(*valueByNumber(model, json.at("value"))));
    if (json.contains("tensor")) return cat(patch_.constant(readEditTensor(json.at("tensor"), buffers))->number());
    return dumpJson(numbersOfValues(draftForRule(patch_, json, buffers)->outputs()));
  } catch (const Json::exception& error) {
    fail("a tensor or an attribute is malformed: ", causeOf(error));
  }
}

const Value& RuleCall::value(uint32_t number) const { return *patch_.model().value(ValueId{number}); }

class UserRules::Entry final : public OutsideRule {
 public:
  Entry(const Json& rule, size_t index, const Caller& caller, const Model& model)
      : name(rule.at("name").get<std::string>()),
        operators_(rule.at("operators").get<Strings>()),
        opsets_(rule.at("opsets")),
        grows_(rule.at("grows").get<bool>()),
        index_(index),
        caller_(caller),
        mostRewrites_(kSpareRewrites + (kRewritesForEachNode * model.nodeLimit())) {}

  bool startsFrom(const Operator& op) const override { return std::ranges::count(operators_, operatorLabel(op)) > 0; }

  bool apply(const Node& node, Patch& patch) override {
    refusals_.erase(node.number());
    const Json results = Json::parse(call(node, patch));
    for (size_t index = 0; index < results.size(); ++index) {
      Value* from = node.output(index);
      Value* to = valueByNumber(patch.model(), results[index]);
      if (!from || !from->isUsed()) continue;
      if (!to) fail("the rule ", quote(name), " gives nothing for result ", index, " of ", node.describe());
      if (patch.model().dialect().statesTypes() && patch.isNew(to) && to->producer()) {
        inheritStatedType(patch, *from, *to);
      } else if (patch.isNew(to) && to->type.kind == TypeKind::Unknown) {
        to->type = from->type;
      }
      patch.replace(from, to);
    }
    if (patch.replacements().empty()) return false;
    for (const Node* draft : neededDrafts(patch)) {
      const std::string& domain = draft->op().domain;
      if (opsets_.contains(domain) && !patch.model().dialect().statesTypes())
        patch.import({domain, opsets_.at(domain).get<int64_t>()});
    }
    if (const std::string fault = findFaultOfDrafts(patch); !fault.empty()) {
      refused(node, fault);
      return false;
    }
    // An unknown operator may have effects, but its rule knows better.
    if (!node.op().definition && !node.op().function) patch.adopt({}, node);
    if (grows_) {
      patch.allowMoreNodes();
      patch.allowMoreData();
    }
    return true;
  }

  void refused(const Node& node, std::string_view reason) override {
    refusals_[node.number()] = {&node, std::string(reason)};
  }

  void applied(const Node& node, const Patch& patch) override {
    for (const Node* draft : patch.drafts()) {
      if (draft->isAlive() && !draft->op().definition && !patch.model().dialect().statesTypes()) declareResults(*draft);
    }
    firingWalks_ += uint64_t{patch.remembered<std::unordered_set<const Entry*>>().insert(this).second};
    if (++rewrites_ <= mostRewrites_ && firingWalks_ <= kMostFiringWalks) return;
    fail("the rule ", quote(name), " never stops: it has fired ", rewrites_, " times, last at ",
         operatorLabel(node.op()), ". It matches what it makes, or another rule undoes it");
  }

  /// Empty if no patch stays refused.
  std::string hint() const {
    size_t count = 0;
    const Refusal* first = nullptr;
    for (const auto& [number, refusal] : refusals_) {
      if (refusal.node->isAlive() && count++ == 0) first = &refusal;
    }
    if (!first) return {};
    return cat("The rule ", quote(name), " was refused at ", first->node->describe(),
               count > 1 ? cat(" and ", count - 1, " more") : "", ": ", first->reason, '.');
  }

  const std::string name;

 private:
  struct Refusal {
    const Node* node;
    std::string reason;
  };

  std::string call(const Node& node, Patch& patch) const {
    try {
      RuleCall access(patch);
      return caller_(index_, node.number(), access);
    } catch (const Error& error) {
      fail("the rule ", quote(name), " failed at ", node.describe(), ": ", printable(error.what()));
    }
  }

  Strings operators_;
  /// Versions by domain.
  Json opsets_;
  bool grows_;
  size_t index_;
  const Caller& caller_;
  uint64_t mostRewrites_;
  uint64_t rewrites_ = 0;
  uint64_t firingWalks_ = 0;
  /// By the numbers of the nodes.
  std::map<uint32_t, Refusal> refusals_;
};

UserRules::UserRules(std::string_view rules, Caller caller, const Model& model) : caller_(std::move(caller)) {
  std::unordered_set<std::string> names = builtInNames();
  for (const Json& rule : Json::parse(rules)) {
    Entry& entry = *entries_.emplace_back(std::make_unique<Entry>(rule, rules_.size(), caller_, model));
    if (!names.insert(entry.name).second) failUsage("there is already a pass or rule ", quote(entry.name));
    const Exactness exactness = rule.at("exact").get<bool>() ? Exactness::Exact : Exactness::Rounding;
    rules_.push_back({.name = entry.name, .exactness = exactness, .outside = &entry});
  }
  pass_ = {.name = kUserPassName, .rules = rules_};
}

UserRules::~UserRules() = default;

Strings UserRules::hints() const {
  Strings hints;
  for (const auto& entry : entries_) {
    if (std::string hint = entry->hint(); !hint.empty()) hints.push_back(std::move(hint));
  }
  return hints;
}

}  // namespace netlathe
