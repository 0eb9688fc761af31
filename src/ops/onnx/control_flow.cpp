#include <algorithm>
#include <array>
#include <utility>

#include "ir/type_lattice.h"
#include "ops/onnx/families.h"
#include "ops/onnx/operands.h"
#include "ops/onnx/scan_layout.h"
#include "ops/onnx/subgraphs.h"

namespace netlathe::onnx {
namespace {

// A body is inferred at most kMaxRefinements + 1 times, and once when it lies inside kMaxRefinedDepth loops.
constexpr int kMaxRefinements = 4;
constexpr int kMaxRefinedDepth = 2;

Dim soleContent(const Value* value) {
  return value && value->contents && value->contents->size() == 1 ? value->contents->front() : Dim::unknown();
}

int64_t soleElement(const Datum& datum) {
  const Array& array = requireTensor(datum);
  if (array.count() != 1) decline("a condition or trip count is not one element");
  return array.toInts()[0];
}

void inferIf(InferContext& context) {
  const Node& node = context.node();
  const Graph* first = node.graphAttribute("then_branch");
  const Graph* second = node.graphAttribute("else_branch");
  for (Graph* branch : node.subgraphs()) context.inferSubgraph(branch, {});
  if (const Dim condition = soleContent(node.input(0)); condition.isNumber()) {
    first = second = condition.number() != 0 ? first : second;
  }
  if (first->outputs().size() != node.outputs().size() || second->outputs().size() != node.outputs().size()) return;
  for (size_t index = 0; index < node.outputs().size(); ++index) {
    const Value* a = first->outputs()[index];
    const Value* b = second->outputs()[index];
    if (!a || !b) continue;
    if (a->type.kind == TypeKind::Unknown) std::swap(a, b);
    Type type = a->type;
    widenType(type, b->type);
    context.setType(index, std::move(type));
    if (!a->contents || !b->contents || a->contents->size() != b->contents->size()) continue;
    Dims contents = *a->contents;
    for (size_t at = 0; at < contents.size(); ++at) {
      if (contents[at] != (*b->contents)[at]) contents[at] = Dim::unknown();
    }
    context.setContents(index, std::move(contents));
  }
}

void evaluateIf(EvalContext& context) {
  const std::string_view branch = soleElement(*context.datum(0)) != 0 ? "then_branch" : "else_branch";
  std::vector<Datum> results = runBody(context, branch, {}, context.node().outputs().size());
  for (size_t index = 0; index < results.size(); ++index) context.setDatum(index, std::move(results[index]));
}

int enclosingLoops(const Node& node) {
  int count = 0;
  for (const Node* owner = node.graph()->owner(); owner; owner = owner->graph()->owner()) {
    if (owner->graphAttribute("body")) ++count;
  }
  return count;
}

/// Infers the body until the `count` inputs from `first` on, which its first outputs feed, describe every iteration.
void inferCarrying(InferContext& context, std::vector<Type>& inputs, size_t first, size_t count) {
  Graph* body = context.node().graphAttribute("body");
  const std::span<Type> carried = std::span(inputs).subspan(first, count);
  for (int left = enclosingLoops(context.node()) < kMaxRefinedDepth ? kMaxRefinements : 0; left >= 0; --left) {
    if (left == 0) {
      for (Type& type : carried) type = withoutSizes(std::move(type));
    }
    context.inferSubgraph(body, inputs);
    bool changed = false;
    for (size_t index = 0; index < count; ++index)
      changed = widenType(carried[index], typeAt(body->outputs(), index)) || changed;
    if (!changed) return;
  }
}

/// The type of `length` values of `item`, stacked along a new axis.
Type stackedType(const Type& item, int64_t axis, Dim length) {
  std::optional<Dims> sizes = item.shape;
  const std::optional<size_t> at = sizes ? checkedAxis(axis, sizes->size() + 1) : std::nullopt;
  if (!sizes || !at) return Type::tensor(item.element);
  sizes->insert(sizes->begin() + static_cast<ptrdiff_t>(*at), length);
  return Type::tensor(item.element, std::move(sizes));
}

/// Runtimes give a loop's counter and first condition the rank that the body declares, which should be 0.
Type loopScalar(const Graph& body, size_t index, ElementType element) {
  const Declaration* declaration = index < body.inputs().size() ? body.inputs()[index]->declaration.get() : nullptr;
  const bool isScalar =
      !declaration || !declaration->type || !declaration->type->shape || declaration->type->shape->empty();
  return Type::tensor(element, isScalar ? std::optional(Dims{}) : std::nullopt);
}

Dim loopIterations(InferContext& context, const Graph& body) {
  const Dim most = maximum(soleContent(context.input(0)), 0);
  const bool starts = !context.input(1) || soleContent(context.input(1)) == Dim(1);
  const Dim continues = body.outputs().empty() ? Dim::unknown() : soleContent(body.outputs()[0]);
  const bool neverStops =
      continues == Dim(1) || (body.inputs().size() > 1 && continues == soleContent(body.inputs()[1]));
  if (starts && neverStops && !most.isUnknown()) return most;
  const bool runs = starts && (!context.input(0) || provablyAtMost(1, most));
  return context.dataSize({runs ? 1 : 0, most.bounds().max});
}

void inferLoop(InferContext& context) {
  const Node& node = context.node();
  const Graph& body = *node.graphAttribute("body");
  std::vector<Type> inputs{loopScalar(body, 0, ElementType::Int64), loopScalar(body, 1, ElementType::Bool)};
  for (size_t index = 2; index < node.inputs().size(); ++index) inputs.push_back(typeAt(node.inputs(), index));
  inferCarrying(context, inputs, 1, inputs.size() - 1);
  const size_t carried = inputs.size() - 2;
  for (size_t index = 0; index < carried; ++index) context.setType(index, inputs[index + 2]);
  if (node.outputs().size() <= carried) return;
  const Dim iterations = loopIterations(context, body);
  for (size_t index = carried; index < node.outputs().size(); ++index) {
    Type item = typeAt(body.outputs(), index + 1);
    // After no iteration, ONNX Runtime gives 0 for each size that is not a number.
    if (item.shape && !provablyAtMost(1, iterations)) {
      std::ranges::replace_if(*item.shape, [](Dim size) { return !size.isNumber(); }, Dim::unknown());
    }
    context.setType(index, stackedType(item, 0, iterations));
  }
}

std::vector<Datum> operandRange(const EvalContext& context, size_t first, size_t end) {
  std::vector<Datum> operands;
  for (size_t index = first; index < end; ++index) {
    if (!context.datum(index)) decline("operand ", index, " is missing");
    operands.push_back(*context.datum(index));
  }
  return operands;
}

void evaluateLoop(EvalContext& context) {
  const Node& node = context.node();
  const Graph& body = *node.graphAttribute("body");
  const auto scalar = [](ElementType type, int64_t value) {
    return Datum::tensor(Array::fromInts(type, {}, Ints{value}));
  };
  if (!loopScalar(body, 0, {}).shape || !loopScalar(body, 1, {}).shape) decline("its counter is not declared a scalar");
  const int64_t most = context.datum(0) ? soleElement(*context.datum(0)) : Interval{}.max;
  // The counter, the condition, and the carried values.
  std::vector<Datum> state = operandRange(context, 2, node.inputs().size());
  const size_t carried = state.size();
  if (node.outputs().size() < carried) decline("it has fewer results than carried values");
  state.insert(state.begin(),
               {Datum{}, scalar(ElementType::Bool, context.datum(1) ? soleElement(*context.datum(1)) : 1)});
  std::vector<std::vector<Datum>> scanned(node.outputs().size() - carried);
  for (int64_t iteration = 0; iteration < most; ++iteration) {
    if (soleElement(state[1]) == 0) {
      if (!context.datum(1)) decline("runtimes differ on whether a loop without a condition may stop early");
      break;
    }
    state[0] = scalar(ElementType::Int64, iteration);
    std::vector<Datum> outputs = runBody(context, "body", state, 1 + node.outputs().size());
    for (size_t index = 0; index <= carried; ++index) state[index + 1] = std::move(outputs[index]);
    for (size_t index = 0; index < scanned.size(); ++index)
      scanned[index].push_back(std::move(outputs[1 + carried + index]));
  }
  for (size_t index = 0; index < carried; ++index) context.setDatum(index, std::move(state[index + 2]));
  for (size_t index = 0; index < scanned.size(); ++index)
    context.setOutput(carried + index, joinTensors(context, scanned[index], 0, true));
}

/// Takes an axis out of a tensor's type, and returns its size.
Dim removeAxisFrom(Type& type, int64_t axis) {
  const std::optional<size_t> at = type.shape ? checkedAxis(axis, type.shape->size()) : std::nullopt;
  if (!type.shape || !at) {
    type.shape.reset();
    return Dim::unknown();
  }
  const Dim size = (*type.shape)[*at];
  type.shape->erase(type.shape->begin() + static_cast<ptrdiff_t>(*at));
  return size;
}

void inferScan(InferContext& context) {
  const Node& node = context.node();
  const ScanLayout layout(node);
  Graph* body = node.graphAttribute("body");
  if (!layout.isValid()) return context.inferSubgraph(body, {});
  std::vector<Type> inputs;
  Dim batch = Dim::unknown();
  Dim length = Dim::unknown();
  for (size_t index = 0; index < layout.operands(); ++index) {
    Type& type = inputs.emplace_back(typeAt(node.inputs(), layout.firstOperand() + index));
    if (layout.isBatched()) batch = moreTelling(batch, removeAxisFrom(type, 0));
    if (index >= layout.states()) length = moreTelling(length, removeAxisFrom(type, layout.inputAxis(index)));
  }
  inferCarrying(context, inputs, 0, layout.states());
  for (size_t index = 0; index < node.outputs().size(); ++index) {
    const Type type = index < layout.states()
                          ? inputs[index]
                          : stackedType(typeAt(body->outputs(), index), layout.outputAxis(index), length);
    context.setType(index, layout.isBatched() ? stackedType(type, 0, batch) : type);
  }
}

/// Scans operands that have no batch axis.
std::vector<Datum> runScan(EvalContext& context, const ScanLayout& layout, const std::vector<Datum>& operands) {
  std::vector<size_t> axes(operands.size());
  int64_t length = 0;
  for (size_t index = layout.states(); index < operands.size(); ++index) {
    const Array& array = requireTensor(operands[index]);
    const std::optional<size_t> axis = checkedAxis(layout.inputAxis(index), array.rank());
    if (!axis || (index > layout.states() && array.dims()[*axis] != length)) decline("its scanned operands do not fit");
    axes[index] = *axis;
    length = array.dims()[*axis];
  }
  std::vector<Datum> inputs = operands;
  std::vector<std::vector<Datum>> scanned(context.node().outputs().size());
  for (int64_t step = 0; step < length; ++step) {
    for (size_t index = layout.states(); index < operands.size(); ++index) {
      const int64_t position = layout.readsBackward(index) ? length - 1 - step : step;
      inputs[index] = Datum::tensor(unstackedAt(*operands[index].array, axes[index], position));
    }
    std::vector<Datum> outputs = runBody(context, "body", inputs, scanned.size());
    for (size_t index = 0; index < outputs.size(); ++index) {
      (index < layout.states() ? inputs[index] : scanned[index].emplace_back()) = std::move(outputs[index]);
    }
  }
  inputs.resize(layout.states());
  for (size_t index = layout.states(); index < scanned.size(); ++index) {
    if (layout.writesBackward(index)) std::ranges::reverse(scanned[index]);
    inputs.push_back(Datum::tensor(joinTensors(context, scanned[index], layout.outputAxis(index), true)));
  }
  return inputs;
}

std::vector<Datum> runBatchedScan(EvalContext& context, const ScanLayout& layout, const std::vector<Datum>& operands) {
  if (context.datum(0)) decline("sequence_lens leaves part of its results undefined");
  const auto batchOf = [](const Datum& datum) { return requireTensor(datum).rank() > 0 ? datum.array->dims()[0] : -1; };
  std::vector<std::vector<Datum>> batches(context.node().outputs().size());
  for (int64_t batch = 0; batch < batchOf(operands[0]); ++batch) {
    std::vector<Datum> inputs;
    for (const Datum& operand : operands) {
      if (batchOf(operand) != batchOf(operands[0])) decline("its operands differ in their batch sizes");
      inputs.push_back(Datum::tensor(unstackedAt(*operand.array, 0, batch)));
    }
    context.spend(1);
    std::vector<Datum> outputs = runScan(context, layout, inputs);
    for (size_t index = 0; index < batches.size(); ++index) batches[index].push_back(std::move(outputs[index]));
  }
  std::vector<Datum> results;
  results.reserve(batches.size());
  for (const std::vector<Datum>& parts : batches)
    results.push_back(Datum::tensor(joinTensors(context, parts, 0, true)));
  return results;
}

void evaluateScan(EvalContext& context) {
  const ScanLayout layout(context.node());
  if (!layout.isValid()) decline("num_scan_inputs does not fit its operands and results");
  const std::vector<Datum> operands = operandRange(context, layout.firstOperand(), context.node().inputs().size());
  std::vector<Datum> results = (layout.isBatched() ? runBatchedScan : runScan)(context, layout, operands);
  for (size_t index = 0; index < results.size(); ++index) context.setDatum(index, std::move(results[index]));
}

constexpr std::array kControlFlowOps{
    OpDef{.name = "If", .traits = kPure, .infer = inferIf, .evaluate = evaluateIf, .hasEffects = subgraphsHaveEffects},
    OpDef{.name = "Loop",
          .traits = kPure,
          .infer = inferLoop,
          .evaluate = evaluateLoop,
          .hasEffects = subgraphsHaveEffects},
    OpDef{.name = "Scan",
          .traits = kPure,
          .infer = inferScan,
          .evaluate = evaluateScan,
          .hasEffects = subgraphsHaveEffects},
};

}  // namespace

OpDefs controlFlowOps() { return kControlFlowOps; }

}  // namespace netlathe::onnx
