#include "analysis/inference.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "analysis/facts.h"
#include "analysis/lent_function.h"
#include "analysis/stated_types.h"
#include "base/limits.h"
#include "base/text.h"
#include "ir/infer_context.h"
#include "ir/traversal.h"
#include "ir/type_lattice.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace {

/// Once this many nodes of functions have been inferred for one node, further calls give nothing.
constexpr size_t kMaxCalledNodes = 10'000;
/// The same for all calls of a model: this many, and some more for each node that it has.
constexpr uint64_t kCalledNodesOfModel = 200'000;
constexpr uint64_t kCalledNodesOfEachNode = 32;

/// The inference of one node, with all that it holds and calls.
class Inference {
 public:
  explicit Inference(Model& model) : model_(model) {}

  Model& model() const { return model_; }
  void infer(Node& node);
  void inferGraph(Graph* graph);
  void inferSubgraph(Graph* graph, std::span<const Type> inputs);

 private:
  bool mayCall(const Node& call) const;
  void inferCall(const Node& call, InferContext& context);

  Model& model_;
  std::vector<const Function*> calling_;
  size_t calledNodes_ = 0;
  size_t depth_ = 0;
};

class NodeContext final : public InferContext {
 public:
  NodeContext(Inference& inference, const Node& node)
      : inference_(inference),
        model_(inference.model()),
        node_(node),
        alwaysRuns_(node.isAlive() && node.graph() == model_.mainGraph()),
        seesInnerValues_(node.op().function != nullptr) {}

  const Node& node() const override { return node_; }
  bool alwaysRuns() const { return alwaysRuns_; }

  void setType(size_t output, Type type) override {
    Value* result = node_.output(output);
    if (!result) return;
    if (seesInnerValues_) type = visibleFrom(model_, node_.graph(), std::move(type));
    if (model_.dialect().statesTypes()) type = withStatedType(*result, std::move(type));
    if (type.shape) resolve(*type.shape);
    if (type.shape && !shared_.empty()) bindSharedSizes(*result, *type.shape);
    assignType(model_, *result, std::move(type));
    if (!alwaysRuns_ || !result->shape()) return;
    for (const Dim size : *result->shape()) {
      if (!size.isNumber()) SymbolTable::narrow(size, SymbolTable::ownerOf(size) ? kSizeBounds : Interval{.min = 0});
    }
  }

  void setContents(size_t output, Dims contents) override {
    if (!node_.output(output) || node_.kept) return;
    if (seesInnerValues_) {
      for (Dim& element : contents) element = visibleFrom(model_, node_.graph(), element);
    }
    resolve(contents);
    assignContents(model_, *node_.output(output), std::move(contents));
  }

  Dim dataSize(Interval bounds) override {
    const auto owner = std::ranges::find_if(node_.outputs(), [](const Value* result) { return result != nullptr; });
    bounds = {std::max(bounds.min, kSizeBounds.min), std::min(bounds.max, kSizeBounds.max)};
    if (owner == node_.outputs().end() || bounds.min > bounds.max || model_.symbols().isExhausted()) {
      return Dim::unknown();
    }
    const auto slot = static_cast<uint32_t>(kFirstSharedSlot + shared_.size());
    const Dim size = model_.symbols().dataSymbol((*owner)->number(), slot, bounds);
    if (!size.isNumber()) shared_.push_back({size, bounds});
    return size;
  }

  void requireAtLeast(Dim dim, int64_t bound) override {
    if (alwaysRuns_) SymbolTable::narrow(dim, {.min = bound});
  }

  void requireEqual(Dim a, Dim b) override {
    if (alwaysRuns_) model_.symbols().requireEqual(a, b);
  }

  void inferSubgraph(Graph* graph, std::span<const Type> inputs) override {
    seesInnerValues_ = true;
    inference_.inferSubgraph(graph, inputs);
  }

 private:
  struct SharedSize {
    Dim asGiven;
    Interval bounds;
    std::optional<Dim> ofAxis;
  };

  /// The operands' facts may be older than a proof.
  void resolve(Dims& dims) const {
    if (model_.symbols().hasNewEqualities()) std::ranges::transform(dims, dims.begin(), SymbolTable::resolved);
  }

  /// A rule may ask for fewer sizes once it knows more. Named after the first axis that has it, each keeps its meaning.
  void bindSharedSizes(const Value& result, Dims& sizes) {
    for (uint32_t axis = 0; axis < std::min(sizes.size(), kMaxRank); ++axis) {
      const auto shared = std::ranges::find(shared_, sizes[axis], &SharedSize::asGiven);
      if (shared == shared_.end()) continue;
      if (!shared->ofAxis) shared->ofAxis = model_.symbols().dataSymbol(result.number(), axis, shared->bounds);
      sizes[axis] = *shared->ofAxis;
    }
  }

  Inference& inference_;
  Model& model_;
  const Node& node_;
  bool alwaysRuns_;
  bool seesInnerValues_;
  std::vector<SharedSize> shared_;
};

void Inference::infer(Node& node) {
  const OpDef* definition = node.op().definition;
  const bool hasRule = definition && definition->infer && !node.malformed;
  for (Value* result : node.outputs()) {
    if (result && model_.dialect().statesTypes()) {
      assignType(model_, *result, statedType(*result));
    } else if (result) {
      // Without a rule, the element types that `restartInference` took from declarations stay.
      assignType(model_, *result, hasRule ? Type{} : withoutSizes(result->type));
    }
  }
  if (!calling_.empty()) {
    ++calledNodes_;
    ++model_.effort.calledNodes;
  }
  NodeContext context(*this, node);
  if (hasRule) {
    if (context.alwaysRuns() && node.has(kBroadcasting)) learnFromBroadcast(node);
    definition->infer(context);
  } else {
    for (Graph* graph : node.subgraphs()) inferSubgraph(graph, {});
    if (mayCall(node)) inferCall(node, context);
  }
  for (Value* result : node.outputs()) {
    if (result) completeContents(model_, *result);
  }
}

void Inference::inferGraph(Graph* graph) {
  sortNodes(model_, graph);
  ++depth_;
  for (Node* node : graph->nodes()) infer(*node);
  --depth_;
}

void Inference::inferSubgraph(Graph* graph, std::span<const Type> inputs) {
  for (size_t index = 0; index < graph->inputs().size(); ++index) {
    Value& input = *graph->inputs()[index];
    const bool isGiven = index < inputs.size() && inputs[index].kind != TypeKind::Unknown;
    assignType(model_, input, isGiven ? inputs[index] : declaredElements(input.declaration.get()));
    completeContents(model_, input);
  }
  inferGraph(graph);
}

bool Inference::mayCall(const Node& call) const {
  const Function* function = call.op().function;
  if (model_.effort.calledNodes >= kCalledNodesOfModel + (kCalledNodesOfEachNode * model_.nodeLimit())) return false;
  return function && !call.malformed && calledNodes_ < kMaxCalledNodes && depth_ < kMaxNesting &&
         std::ranges::find(calling_, function) == calling_.end() &&
         call.inputs().size() <= function->body->inputs().size() &&
         call.outputs().size() <= function->body->outputs().size() && !call.graph()->isWithin(function->body);
}

void Inference::inferCall(const Node& call, InferContext& context) {
  Graph* body = call.op().function->body;
  const LentFunction lent(call);
  calling_.push_back(call.op().function);
  inferGraph(body);
  calling_.pop_back();
  for (size_t index = 0; index < call.outputs().size(); ++index) {
    const Value* returned = body->outputs()[index];
    if (!returned || returned->type.kind == TypeKind::Unknown) continue;
    context.setType(index, returned->type);
    if (returned->contents) context.setContents(index, *returned->contents);
  }
}

/// Gives each size of the main graph's inputs its symbol.
class InputSizes {
 public:
  explicit InputSizes(Model& model) : model_(model) {
    for (const Value* input : model.mainGraph()->inputs()) {
      for (const DeclaredDim& declared : declaredShape(*input)) {
        if (declared.name) taken_.insert(*declared.name);
      }
    }
  }

  void nameSizes(const Value& input, Dims& sizes) {
    const std::span<const DeclaredDim> declared = declaredShape(input);
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      if (sizes[axis].isNumber()) continue;
      // A name that is not trusted still labels the first size that has it.
      const std::string name = declared[axis].name.value_or("");
      const bool keepsName = isSizeName(name) && (used_.insert(name).second || namesOneSize(model_, declared[axis]));
      sizes[axis] = model_.symbols().inputSize(keepsName ? name : freshName(cat(input.name, "_dim", axis)));
    }
  }

 private:
  static std::span<const DeclaredDim> declaredShape(const Value& input) {
    if (!input.declaration || !input.declaration->type || !input.declaration->type->shape) return {};
    return *input.declaration->type->shape;
  }

  std::string freshName(const std::string& wanted) {
    std::string name = wanted;
    while (!taken_.insert(name).second) name = cat(wanted, '_', ++clashes_);
    return name;
  }

  Model& model_;
  std::unordered_set<std::string> taken_;
  std::unordered_set<std::string> used_;
  size_t clashes_ = 0;
};

void inferInputs(Model& model) {
  InputSizes sizes(model);
  for (Value* input : model.mainGraph()->inputs()) {
    Type type = input->declaration && input->declaration->type ? typeOf(*input->declaration->type) : Type{};
    if (type.shape) sizes.nameSizes(*input, *type.shape);
    type.quantization = input->type.quantization;
    assignType(model, *input, std::move(type));
    if (!input->tensor) completeContents(model, *input);
  }
}

/// Takes from declarations the element types of results that no rule describes.
void assumeDeclaredElements(Model& model, const Graph& graph) {
  std::unordered_map<std::string_view, const Declaration*> declarations;
  for (const Node* node : graph.nodes()) {
    if (node->op().definition && node->op().definition->infer && !node->malformed) continue;
    if (declarations.empty()) {
      for (const auto& [name, declaration] : graph.valueDeclarations) declarations[name] = &declaration;
      for (size_t index = 0; index < std::min(graph.outputs().size(), graph.outputDeclarations.size()); ++index) {
        if (const Value* output = graph.outputs()[index]) declarations[output->name] = &graph.outputDeclarations[index];
      }
    }
    for (Value* result : node->outputs()) {
      const auto found = result && !result->name.empty() ? declarations.find(result->name) : declarations.end();
      if (found != declarations.end()) assignType(model, *result, declaredElements(found->second));
    }
  }
}

}  // namespace

bool isSizeName(std::string_view name) {
  if (name.empty() || name == "?") return false;
  return name.front() != '-' || name.find_first_not_of("0123456789", 1) != std::string_view::npos;
}

bool namesOneSize(const Model& model, const DeclaredDim& dim) {
  return dim.name && isSizeName(*dim.name) &&
         (!model.distrustDimNames || std::ranges::count(model.trustedDimNames, *dim.name) > 0);
}

void restartInference(Model& model) {
  for (uint32_t number = 0; number < model.valueLimit(); ++number) {
    Value& value = *model.value(ValueId{number});
    if (value.kind() != ValueKind::Constant) assignType(model, value, {.quantization = value.type.quantization});
  }
  model.symbols().restart(model.nodeLimit());
  model.effort.calledNodes = 0;
  inferInputs(model);
  if (model.dialect().statesTypes()) {
    for (const Function* function : model.functions()) {
      for (Value* input : function->body->inputs()) assignType(model, *input, statedType(*input));
    }
    return;
  }
  for (const Graph* graph : graphsWithin(model.mainGraph())) assumeDeclaredElements(model, *graph);
}

void inferModel(Model& model) {
  model.symbols().forgetEqualities();
  sortNodes(model, model.mainGraph());
  for (int round = 0; round < kMaxProofRounds && (round == 0 || model.symbols().hasNewEqualities()); ++round) {
    restartInference(model);
    for (Node* node : model.mainGraph()->nodes()) inferNode(model, node);
  }
}

void inferNode(Model& model, Node* node) { Inference(model).infer(*node); }

}  // namespace netlathe
