#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/limits.h"
#include "ir/call.h"
#include "ir/equality.h"
#include "ir/traversal.h"
#include "ops/onnx/accessors.h"
#include "passes/onnx/control_flow/regions.h"
#include "passes/passes.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace {

/// Estimates are doubles, as a small file can ask for more copies than an integer holds.
constexpr double kMaxInlinedGrowth = 512 << 10;
constexpr double kBytesOfNode = 24;
constexpr double kBytesOfField = 8;

double bytesOfText(const std::string& text) { return kBytesOfField + static_cast<double>(text.size()); }

double bytesOfAttribute(const Attribute& attribute) {
  double bytes = bytesOfText(attribute.name) + static_cast<double>(attribute.extra.size());
  if (const auto* text = attribute.as<std::string>()) bytes += bytesOfText(*text);
  if (const auto* tensor = attribute.as<TensorRef>()) bytes += static_cast<double>((*tensor)->byteSize());
  if (const auto* numbers = attribute.as<Ints>()) bytes += kBytesOfField * static_cast<double>(numbers->size());
  if (const auto* numbers = attribute.as<Floats>()) bytes += kBytesOfField * static_cast<double>(numbers->size());
  if (const auto* texts = attribute.as<Strings>()) {
    for (const std::string& text : *texts) bytes += bytesOfText(text);
  }
  if (const auto* tensors = attribute.as<std::vector<TensorRef>>()) {
    for (const TensorRef& tensor : *tensors) bytes += kBytesOfField + static_cast<double>(tensor->byteSize());
  }
  return bytes;
}

double bytesOfNode(const Node& node) {
  double bytes = kBytesOfNode + static_cast<double>(node.name.size() + node.op().type.size() + node.extra.size());
  for (const auto values : {node.inputs(), node.outputs()}) {
    for (const Value* value : values) bytes += value ? bytesOfText(value->name) : kBytesOfField;
  }
  for (const Attribute& attribute : node.attributes) bytes += bytesOfAttribute(attribute);
  return bytes;
}

/// Which functions may be inlined. It goes by the number of copies that inlining everything would make, which
/// inlining does not change, so a later walk finds no fresh allowance.
class InliningPlan {
 public:
  bool allows(const Model& model, const Function* function) {
    if (bodies_.empty()) survey(model);
    const Body& body = bodies_[function];
    return growthOf(body) <= 0 || (body.isModest && modestGrowth_ <= kMaxInlinedGrowth);
  }

 private:
  struct Body {
    double copies = 0;
    double bytes = 0;
    double references = 0;
    /// It is within the limit by itself, and so is all that it calls. Otherwise inlining would only multiply calls.
    bool isModest = false;
    /// One for each call in it.
    std::vector<const Function*> callees;
  };

  /// Each copy replaces a call, and the function itself goes.
  double growthOf(const Body& body) const {
    return ((body.copies - 1) * std::max(0.0, body.bytes - kBytesOfNode)) +
           (std::max(0.0, (body.copies * body.references) - 1) * largestArgument_);
  }

  void survey(const Model& model) {
    std::vector<const Function*> calleesFirst;
    measure(nullptr, model.mainGraph(), calleesFirst);
    bodies_[nullptr].copies = 1;
    for (auto caller = calleesFirst.rbegin(); caller != calleesFirst.rend(); ++caller) {
      const Body& body = bodies_[*caller];
      for (const Function* callee : body.callees) bodies_[callee].copies += body.copies;
    }
    const auto isModest = [this](const Function* callee) { return bodies_[callee].isModest; };
    for (const Function* function : calleesFirst) {
      Body& body = bodies_[function];
      body.isModest = function && growthOf(body) <= kMaxInlinedGrowth && std::ranges::all_of(body.callees, isModest);
      if (body.isModest) modestGrowth_ += growthOf(body);
    }
  }

  /// Recurses over the depth of calls, which the verifier bounds.
  void measure(const Function* function, Graph* top, std::vector<const Function*>& order) {
    Body& body = bodies_[function];
    for (const Graph* graph : graphsWithin(top)) {
      for (const Value* constant : graph->initializers()) {
        body.bytes += bytesOfText(constant->name) + static_cast<double>(constant->tensor->byteSize());
      }
      for (const Node* node : graph->nodes()) {
        body.bytes += bytesOfNode(*node);
        for (const Attribute& attribute : node->attributes)
          body.references += attribute.as<AttributeReference>() ? 1 : 0;
        if (!node->op().function) continue;
        body.callees.push_back(node->op().function);
        noteArguments(node->attributes);
      }
    }
    for (const Function* callee : body.callees) {
      if (bodies_.contains(callee)) continue;
      noteArguments(callee->attributeDefaults);
      measure(callee, callee->body, order);
    }
    order.push_back(function);
  }

  void noteArguments(const Attributes& arguments) {
    for (const Attribute& each : arguments) largestArgument_ = std::max(largestArgument_, bytesOfAttribute(each));
  }

  /// Null stands for the main graph.
  std::unordered_map<const Function*, Body> bodies_;
  double largestArgument_ = 0;
  /// Of all modest functions together.
  double modestGrowth_ = 0;
};

const Opset* importOf(const Function& function, std::string_view domain) {
  const auto isStandard = [](std::string_view name) { return name.empty() || name == "ai.onnx"; };
  const auto found = std::ranges::find_if(function.opsets, [&](const Opset& opset) {
    return opset.domain == domain || (isStandard(opset.domain) && isStandard(domain));
  });
  return found == function.opsets.end() ? nullptr : &*found;
}

/// Whether an operator of the function would mean the same in the main graph, once its domain is imported there.
bool keepsMeaning(const Model& model, const Function& function, const Operator& op) {
  const Opset* import = importOf(function, op.domain);
  const int64_t version = model.opsetVersion(op.domain);
  if (version == 0 || !import) return import != nullptr || (version != 0 && op.function != nullptr);
  if (version == import->version || op.function) return true;
  const Operator* outside = model.findOperator(op.domain, op.type, op.overload);
  return op.signature && outside->definition == op.definition && outside->version == op.version;
}

bool inlineCall(const Node& call, Patch& patch) {
  const Model& model = patch.model();
  const Function& function = *call.op().function;
  Graph* body = function.body;
  if (!call.graph()->isWithin(model.mainGraph()) || !hasUsedResult(call)) return false;
  if (call.inputs().size() > body->inputs().size() || call.outputs().size() > body->outputs().size()) return false;
  if (!patch.remembered<InliningPlan>().allows(model, &function)) return false;
  if (nestingOf(call.graph()) + nestingOf(graphsWithin(body).back()) > kMaxNesting) return false;
  const Nodes inside = nodesWithin(body);
  const auto mayMove = [&](const Node* node) {
    return keepsMeaning(model, function, node->op()) && (!refersToCaller(*node) || attributesDuringCall(*node, call));
  };
  if (!std::ranges::all_of(inside, mayMove)) return false;
  for (const Node* node : inside) {
    const std::string& domain = node->op().domain;
    if (model.opsetVersion(domain) == 0) patch.import(*importOf(function, domain));
  }
  const Values results = onnx::inlineBody(patch, call, body, call.inputs());
  for (size_t index = 0; index < call.outputs().size(); ++index) {
    if (call.output(index) && call.output(index)->isUsed()) patch.replace(call.output(index), results[index]);
  }
  return true;
}

bool liftBoundConstant(const Node& node, Patch& patch) {
  const TensorRef tensor = onnx::constantValue(node);
  patch.allowMoreData();
  return tensor && tensor->isLoadable() && patch.replace(node.output(), patch.constant(tensor));
}

constexpr std::array kFunctionRules{
    Rule{"inline-functions", Exactness::Exact,
         "A call becomes the function's body, if its operators keep their versions and the file grows little", kCalls,
         inlineCall},
    Rule{"constant-nodes", Exactness::Exact, "A Constant node that took its value from a call becomes a constant",
         "Constant", liftBoundConstant},
    Rule{"common-functions", Exactness::Exact, "Functions with equal bodies, attributes and opsets are one"},
};
constexpr const Rule& kCommonFunctions = kFunctionRules[2];

bool sameFunction(const Function& a, const Function& b) {
  const auto sameOpset = [](const Opset& x, const Opset& y) { return x.domain == y.domain && x.version == y.version; };
  const auto sameDefault = [](const Attribute& x, const Attribute& y) {
    return x.name == y.name && sameAttributeValue(x.value, y.value);
  };
  // Within one domain, every caller already imports what it needs.
  return a.domain == b.domain && a.attributeNames == b.attributeNames &&
         std::ranges::equal(a.opsets, b.opsets, sameOpset) &&
         std::ranges::equal(a.attributeDefaults, b.attributeDefaults, sameDefault) && sameGraph(*a.body, *b.body);
}

void mergeEqualFunctions(Rewriter& rewriter) {
  Model& model = rewriter.model();
  if (model.functions().size() < 2 || !rewriter.mayApply(kCommonFunctions)) return;
  constexpr size_t kMaxCandidates = 16;
  std::unordered_map<uint64_t, std::vector<const Function*>> byHash;
  std::unordered_map<const Function*, const Function*> survivors;
  for (const Function* function : model.functions()) {
    if (model.findOperator(function->domain, function->name, function->overload)->function != function) continue;
    std::vector<const Function*>& candidates = byHash[hashOfGraph(*function->body)];
    const auto equal =
        std::ranges::find_if(candidates, [function](const Function* other) { return sameFunction(*function, *other); });
    if (equal != candidates.end()) {
      survivors[function] = *equal;
    } else if (candidates.size() < kMaxCandidates) {
      candidates.push_back(function);
    }
  }
  const auto redirectCalls = [&](Graph* top, const Function* scope) {
    for (Node* call : nodesWithin(top)) {
      const auto survivor = survivors.find(call->op().function);
      if (survivor == survivors.end() || call->kept || !rewriter.mayApply(kCommonFunctions)) continue;
      const Function& callee = *survivor->second;
      model.setOperator(call, model.findOperator(callee.domain, callee.name, callee.overload, scope));
      rewriter.record(kCommonFunctions, {}, {});
    }
  };
  if (survivors.empty()) return;
  redirectCalls(model.mainGraph(), nullptr);
  for (const Function* function : model.functions()) redirectCalls(function->body, function);
}

}  // namespace

constinit const Pass kFunctionsPass{.name = "functions",
                                    .summary = "Inlines local functions, and merges equal ones",
                                    .rules = kFunctionRules,
                                    .run = mergeEqualFunctions,
                                    .dialect = "onnx"};

}  // namespace netlathe
