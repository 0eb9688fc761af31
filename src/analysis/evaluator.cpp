#include "analysis/evaluator.h"

#include <algorithm>
#include <array>
#include <new>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/limits.h"
#include "ir/call.h"
#include "ir/traversal.h"
#include "ops/onnx/dialect.h"

namespace netlathe {
namespace {

/// What running any node or graph costs, apart from its elements. It bounds loops that compute next to nothing.
constexpr uint64_t kOverheadSteps = 256;
/// An element of a result takes memory, and perhaps a function that is far slower than a multiply-add.
constexpr uint64_t kStepsOfElement = 16;
/// Beside its characters. It is not `sizeof`, so that every build declines the same.
constexpr size_t kBytesOfString = 32;

using Data = std::vector<Datum>;

/// Its reason already names the innermost node.
class NamedDecline : public Declined {
 public:
  using Declined::Declined;
};

struct ScheduledNode {
  const Node* node;
  /// The values of its graph that nothing needs after it.
  Values released;
};

std::vector<ScheduledNode> scheduleForEvaluation(const Graph* graph) {
  const RunOrder order = runOrder(graph);
  if (order.onCycle) decline(order.onCycle->describe(), " is on a cycle");
  std::unordered_set<const Value*> neededLater(graph->outputs().begin(), graph->outputs().end());
  std::vector<ScheduledNode> schedule(order.nodes.size());
  for (size_t index = schedule.size(); index-- > 0;) {
    const Node* node = schedule[index].node = order.nodes[index];
    const auto release = [&](Value* value) {
      if (value && value->graph() == graph && neededLater.insert(value).second)
        schedule[index].released.push_back(value);
    };
    std::ranges::for_each(node->outputs(), release);
    std::ranges::for_each(node->inputs(), release);
    std::ranges::for_each(capturedValues(*node), release);
  }
  return schedule;
}

/// Kernels rely on this: each tensor has a type that its parameter allows, and types agree where they must.
void requireAllowedTypes(std::span<const Datum> data, std::span<const Parameter> parameters) {
  std::array<ElementType, 256> groups{};
  for (size_t index = 0; index < data.size() && !parameters.empty(); ++index) {
    if (!data[index].array) continue;
    const Parameter& parameter = parameters[std::min(index, parameters.size() - 1)];
    const ElementType type = data[index].array->type();
    if ((parameter.types & typeBit(type)) == 0) decline("this version does not allow ", elementName(type));
    const ElementType before = std::exchange(groups[parameter.group], type);
    if (parameter.group != 0 && before != ElementType::Undefined && before != type) {
      decline("it mixes ", elementName(before), " and ", elementName(type));
    }
  }
}

/// How many numbers take as much memory as one element of a result may, if it is a copy of an operand's string.
int64_t elementWeight(std::span<const Datum> operands) {
  size_t bytes = sizeof(double);
  for (const Datum& operand : operands) {
    if (!operand.array) continue;
    for (const std::string& text : operand.array->strings()) bytes = std::max(bytes, kBytesOfString + text.size());
  }
  return static_cast<int64_t>(bytes / sizeof(double));
}

/// One evaluation. Functions cannot recurse, so each value has at most one binding at a time, whatever its graph.
class Evaluation {
 public:
  Evaluation(const EvalLimits& limits, EvalHooks hooks, Bindings bindings = {})
      : limits_(limits), hooks_(std::move(hooks)), bindings_(std::move(bindings)) {}

  Data runNode(const Node& node, std::span<const Datum> operands);
  Data runGraph(const Graph* graph, Data inputs) {
    for (const ScheduledNode& scheduled : enter(graph, std::move(inputs))) run(scheduled);
    return leave(graph);
  }

  const std::vector<ScheduledNode>& enter(const Graph* graph, Data inputs);
  void run(const ScheduledNode& scheduled);
  Data leave(const Graph* graph);

  /// Each element counts `weight` times.
  void reserve(std::span<const int64_t> dims, int64_t weight = 1) const {
    const std::optional<int64_t> count = dims.size() <= kMaxRank ? checkedCount(dims) : std::nullopt;
    if (!count || *count > limits_.resultElements / weight)
      decline("a tensor of shape [", join(dims), "] is beyond the limits");
  }

  void spend(uint64_t steps) {
    if (steps > limits_.steps) decline("it takes more steps than allowed");
    limits_.steps -= steps;
    if (limits_.spent) *limits_.spent += steps;
  }

 private:
  const Datum& lookUp(const Value* value);
  Data gather(std::span<Value* const> values);
  Datum load(const Tensor& tensor);
  Data runResolved(const Node& node, std::span<const Datum> operands);
  Data runWithCallerAttributes(const Node& node, std::span<const Datum> operands);
  Data runKernel(const Node& node, std::span<const Datum> operands);
  Data runFunction(const Node& call, std::span<const Datum> operands);

  /// `steps` counts down.
  EvalLimits limits_;
  EvalHooks hooks_;
  Bindings bindings_;
  std::unordered_map<const Graph*, std::vector<ScheduledNode>> schedules_;
  /// The graphs and the calls that are running, outermost first. An exception ends the whole evaluation.
  std::vector<const Graph*> running_;
  std::vector<const Node*> calls_;
};

class KernelCall final : public EvalContext {
 public:
  KernelCall(Evaluation& evaluation, const Node& node, std::span<const Datum> operands, Data& results)
      : evaluation_(evaluation),
        node_(node),
        operands_(operands),
        results_(results),
        weight_(elementWeight(operands)) {}

  const Node& node() const override { return node_; }
  const Datum* datum(size_t index) const override {
    return index < operands_.size() && operands_[index].kind != TypeKind::Unknown ? &operands_[index] : nullptr;
  }
  void setDatum(size_t output, Datum datum) override {
    if (node_.output(output)) results_[output] = std::move(datum);
  }
  void reserve(std::span<const int64_t> dims) override { evaluation_.reserve(dims, weight_); }
  void reserveStrings(std::span<const int64_t> dims) {
    evaluation_.reserve(dims, std::max<int64_t>(weight_, kBytesOfString / sizeof(double)));
  }
  void spend(uint64_t steps) override { evaluation_.spend(steps); }
  Data runSubgraph(const Graph* graph, Data inputs) override { return evaluation_.runGraph(graph, std::move(inputs)); }

 private:
  Evaluation& evaluation_;
  const Node& node_;
  std::span<const Datum> operands_;
  Data& results_;
  int64_t weight_;
};

Datum Evaluation::load(const Tensor& tensor) {
  if (!tensor.isLoadable()) decline("a constant is sparse or of an unknown type");
  reserve(tensor.dims);
  spend(static_cast<uint64_t>(tensor.count()));
  return Datum::tensor(tensor.load());
}

const Datum& Evaluation::lookUp(const Value* value) {
  if (const auto found = bindings_.find(value); found != bindings_.end()) return found->second;
  if (value->kind() != ValueKind::Constant) decline(quote(value->name), " has no value");
  return bindings_.emplace(value, load(*value->tensor)).first->second;
}

Data Evaluation::gather(std::span<Value* const> values) {
  Data data;
  for (const Value* value : values) data.push_back(value ? lookUp(value) : Datum{});
  return data;
}

const std::vector<ScheduledNode>& Evaluation::enter(const Graph* graph, Data inputs) {
  if (!graph || inputs.size() != graph->inputs().size()) decline("a graph gets the wrong number of inputs");
  if (std::ranges::find(running_, graph) != running_.end()) decline("a function calls itself");
  if (running_.size() > 2 * kMaxNesting) decline("graphs and calls nest too deeply");
  running_.push_back(graph);
  spend(kOverheadSteps + inputs.size());
  const auto [schedule, isNew] = schedules_.try_emplace(graph);
  const std::vector<ScheduledNode>& nodes = isNew ? schedule->second = scheduleForEvaluation(graph) : schedule->second;

  for (size_t index = 0; index < inputs.size(); ++index) {
    const Value* input = graph->inputs()[index];
    const bool takesDefault = inputs[index].kind == TypeKind::Unknown && input->tensor;
    bindings_[input] = takesDefault ? load(*input->tensor) : std::move(inputs[index]);
  }
  return nodes;
}

void Evaluation::run(const ScheduledNode& scheduled) {
  const Node& node = *scheduled.node;
  Data operands = gather(node.inputs());
  if (hooks_.before) hooks_.before(node, operands);
  Data results = runNode(node, operands);
  if (hooks_.after) hooks_.after(node, results);
  for (size_t index = 0; index < results.size(); ++index) {
    if (const Value* output = node.output(index)) bindings_[output] = std::move(results[index]);
  }
  for (const Value* value : scheduled.released) bindings_.erase(value);
}

Data Evaluation::leave(const Graph* graph) {
  Data outputs = gather(graph->outputs());
  for (const auto values : {graph->inputs(), graph->outputs()}) {
    for (const Value* value : values) {
      if (value && value->graph() == graph) bindings_.erase(value);
    }
  }
  running_.pop_back();
  return outputs;
}

Data Evaluation::runNode(const Node& node, std::span<const Datum> operands) {
  try {
    spend(kOverheadSteps + operands.size());
    return refersToCaller(node) ? runWithCallerAttributes(node, operands) : runResolved(node, operands);
  } catch (const NamedDecline&) {
    throw;
  } catch (const Error& error) {
    throw NamedDecline(cat(node.describe(), ": ", error.what()));
  } catch (const std::bad_alloc&) {
    throw NamedDecline(cat(node.describe(), ": out of memory"));
  }
}

Data Evaluation::runResolved(const Node& node, std::span<const Datum> operands) {
  Data results = node.op().function ? runFunction(node, operands) : runKernel(node, operands);
  for (size_t index = 0; index < results.size(); ++index) {
    const Datum& result = results[index];
    if (node.output(index) && result.kind == TypeKind::Unknown) decline("result ", index, " is not computed");
    spend(result.array ? kStepsOfElement * result.array->count() : result.items.size());
  }
  return results;
}

/// Runs a stand-in for the node, so that kernels see plain attributes and the model stays as it is.
Data Evaluation::runWithCallerAttributes(const Node& node, std::span<const Datum> operands) {
  std::optional<Attributes> attributes = calls_.empty() ? std::nullopt : attributesDuringCall(node, *calls_.back());
  if (!attributes) decline("an attribute has no plain value from a caller");
  Model scratch(onnxDialect());
  Node* standIn = scratch.draftNode(scratch.mainGraph(), &node.op(), node.inputList(), node.outputs().size(),
                                    std::move(*attributes));
  for (size_t index = node.outputs().size(); index-- > 0;) {
    if (!node.output(index)) scratch.omitOutput(standIn, index);
  }
  Data results = runResolved(*standIn, operands);
  results.resize(node.outputs().size());
  return results;
}

Data Evaluation::runKernel(const Node& node, std::span<const Datum> operands) {
  const Operator& op = node.op();
  if (!op.definition || !op.definition->evaluate) decline("there is no kernel for it");
  if (node.malformed || operands.size() != node.inputs().size()) decline("it does not fit its operator's signature");
  if (op.signature) requireAllowedTypes(operands, op.signature->inputs);
  Data results(node.outputs().size());
  KernelCall call(*this, node, operands, results);
  // A kernel reserves only what has more elements than its operands, but a string is larger than a number.
  if (node.output() && node.output()->element() == ElementType::String) {
    for (const Datum& operand : operands) {
      if (operand.array && operand.array->type() != ElementType::String) call.reserveStrings(operand.array->dims());
    }
  }
  op.definition->evaluate(call);
  if (op.signature) requireAllowedTypes(results, op.signature->outputs);
  return results;
}

Data Evaluation::runFunction(const Node& call, std::span<const Datum> operands) {
  const Graph* body = call.op().function->body;
  if (operands.size() > body->inputs().size() || call.outputs().size() > body->outputs().size()) {
    decline("it has more operands or results than its function");
  }
  Data inputs(operands.begin(), operands.end());
  inputs.resize(body->inputs().size());
  calls_.push_back(&call);
  Data results = runGraph(body, std::move(inputs));
  calls_.pop_back();
  results.resize(call.outputs().size());
  for (size_t index = 0; index < results.size(); ++index) {
    if (!call.output(index)) results[index] = {};
  }
  return results;
}

}  // namespace

std::vector<Datum> evaluateNode(const Node& node, std::span<const Datum> operands, const EvalLimits& limits,
                                Bindings captured) {
  return Evaluation(limits, {}, std::move(captured)).runNode(node, operands);
}

std::vector<Datum> evaluateModel(const Model& model, std::span<const Datum> inputs, const EvalLimits& limits,
                                 const EvalHooks& hooks) {
  return Evaluation(limits, hooks).runGraph(model.mainGraph(), {inputs.begin(), inputs.end()});
}

Steps evaluateInSteps(const Model& model, std::span<const Datum> inputs, EvalLimits limits, EvalHooks hooks,
                      std::vector<Datum>& outputs) {
  Evaluation evaluation(limits, std::move(hooks));
  const std::vector<ScheduledNode>& nodes = evaluation.enter(model.mainGraph(), {inputs.begin(), inputs.end()});
  for (size_t index = 0; index < nodes.size(); ++index) {
    evaluation.run(nodes[index]);
    co_yield static_cast<double>(index) / static_cast<double>(nodes.size());
  }
  outputs = evaluation.leave(model.mainGraph());
}

}  // namespace netlathe
