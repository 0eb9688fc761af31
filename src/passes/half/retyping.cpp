#include "passes/half/retyping.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "ir/traversal.h"
#include "passes/pacing.h"
#include "tensor/recipes.h"

namespace netlathe::half {
namespace {

/// A node keeps its identity when it changes its type, so the log has it as both removed and added.
constexpr std::string_view kRetypingRule = "fp16";
constexpr std::string_view kCastRule = "fp16-cast";

void declareHalf(Declaration& declaration) {
  if (declaration.type) declaration.type->element = ElementType::Float16;
}

class Retyping {
 public:
  Retyping(Model& model, HalfPrecisionRecord& record, RewriteLog& log)
      : model_(model), record_(record), log_(log), isHalf_(model.valueLimit()), twins_(model.valueLimit()) {}

  void settle(const Unit& unit) {
    const bool isHalf = unit.precision == Precision::Half;
    if (isHalf) retype(unit);
    if (!unit.node || unit.passesValue()) return;
    ++(isHalf ? record_.nodes : record_.keptByReason[unit.reason]);
    if (isHalf) log_.rewrites.push_back({kRetypingRule, {unit.node->id()}, {unit.node->id()}});
  }

  void halveConstants(const Units& units) {
    const auto wantsHalf = [&](uint32_t reader) { return units.list[reader].precision == Precision::Half; };
    for (Value* constant : singleConstants(model_)) {
      const auto readers = units.readersOf(constant);
      if (readers.size() == constant->uses().size() && std::ranges::all_of(readers, wantsHalf)) {
        halve(constant);
        isHalf_[constant->number()] = true;
      }
    }
  }

  /// Lets the place read its value in the type that it wants.
  void connect(const Use& read, bool wantsHalf) {
    Value* value = valueOf(read);
    if (isHalf_[value->number()] == wantsHalf) return;
    Value*& twin = twins_[value->number()];
    if (!twin && value->constant() && !isWeight(value)) {
      twin = model_.addConstant(value->graph(), value->tensor, nameInType(value->name, ElementType::Float16));
      halve(twin);
    } else if (!twin) {
      twin = cast(value, wantsHalf ? ElementType::Float16 : ElementType::Float32, *read.node);
    }
    if (read.node == model_.mainGraph()->returnNode() && !twin->isOutput()) {
      twin->name = std::exchange(value->name, nameInType(value->name, value->element()));
    }
    model_.setInput(read.node, read.index, twin);
  }

  /// The model's own Casts between f16 and f32 may now have f16 on both sides.
  void removeIdleCasts() {
    for (Node* node : nodesWithin(model_.mainGraph())) {
      if (!node->is("Cast") || node->input(0)->element() != ElementType::Float16 ||
          node->output()->element() != ElementType::Float16 || node->output()->isOutput()) {
        continue;
      }
      model_.replaceUses(node->output(), node->input(0));
      model_.erase(node);
      log_.rewrites.push_back({kCastRule, {node->id()}, {}});
    }
  }

  void storeBehindCast(Value* weight) {
    const std::vector<Use> uses(weight->uses().begin(), weight->uses().end());
    halve(weight);
    Value* restored = cast(weight, ElementType::Float32, *uses[0].node);
    for (const Use& use : uses) model_.setInput(use.node, use.index, restored);
  }

 private:
  void halve(Value* constant) {
    constant->declaration.reset();
    model_.defineAsConstant(constant, castTensor(constant->tensor, ElementType::Float16));
    ++record_.constants;
  }

  void retype(const Unit& unit) {
    for (Value* value : unit.defines) {
      isHalf_[value->number()] = true;
      value->type.element = ElementType::Float16;
      if (value->kind() != ValueKind::Input || !value->declaration) continue;
      auto declaration = std::make_shared<Declaration>(*value->declaration);
      declareHalf(*declaration);
      value->declaration = std::move(declaration);
    }
    for (const Use& read : unit.reads) {
      if (read.node->isReturn()) declareHalf(read.node->graph()->outputDeclarations[read.index]);
    }
    Node* node = unit.node;
    if (node && node->is("Cast")) {
      node->attributes = withAttribute(node->attributes, "to", static_cast<int64_t>(ElementType::Float16));
    } else if (node && node->is("ConstantOfShape")) {
      const auto* fill = node->attributeAs<TensorRef>("value");
      node->attributes = {
          {"value", fill ? castTensor(*fill, ElementType::Float16) : makeTensor(Array(ElementType::Float16, {1}))}};
    }
  }

  Value* cast(Value* value, ElementType type, const Node& reader) {
    Value* result = model_.addUndefined(value->graph(), nameInType(value->name, type));
    result->type = Type::tensor(type);
    Node* node = model_.addNode(value->graph(), model_.findOperator({}, "Cast"), {value}, {result},
                                {{"to", static_cast<int64_t>(type)}});
    if (const Node* origin = reader.isReturn() ? value->producer() : &reader) node->derivedFrom = {origin->id()};
    log_.rewrites.push_back({kCastRule, {}, {node->id()}});
    ++record_.casts;
    return result;
  }

  static std::string nameInType(const std::string& name, ElementType type) {
    return name.empty() ? name : cat(name, '_', elementName(type));
  }

  Model& model_;
  HalfPrecisionRecord& record_;
  RewriteLog& log_;
  /// By value: whether it has become f16, and the same value in the other type.
  std::vector<bool> isHalf_;
  Values twins_;
};

}  // namespace

Values singleConstants(const Model& model) {
  Values constants;
  for (const Graph* graph : graphsWithin(model.mainGraph())) {
    for (Value* value : graph->initializers()) {
      if (value->constant() && value->isUsed() && isSingle(value)) constants.push_back(value);
    }
  }
  return constants;
}

Steps retypeUnits(Model& model, const Units& units, HalfPrecisionRecord& record, RewriteLog& log) {
  Retyping retyping(model, record, log);
  const auto count = static_cast<double>(units.list.size());
  for (size_t index = 0; index < units.list.size(); ++index) {
    retyping.settle(units.list[index]);
    if (endsStep(index)) co_yield static_cast<double>(index) / count / 2;
  }
  retyping.halveConstants(units);
  for (size_t index = 0; index < units.list.size(); ++index) {
    for (const Use& read : units.list[index].reads)
      retyping.connect(read, units.list[index].precision == Precision::Half);
    if (endsStep(index)) co_yield (1 + (static_cast<double>(index) / count)) / 2;
  }
  retyping.removeIdleCasts();
}

Steps storeWeightsInHalf(Model& model, FitCache& fits, HalfPrecisionRecord& record, RewriteLog& log) {
  const auto needsExactly = [](const Use& use) {
    return use.node->isReturn() || use.node->kept || use.node->has(kQuantizes);
  };
  Retyping retyping(model, record, log);
  const Values constants = singleConstants(model);
  for (size_t index = 0; index < constants.size(); ++index) {
    Value* weight = constants[index];
    if (!isWeight(weight) || std::ranges::any_of(weight->uses(), needsExactly)) continue;
    if (fits.of(weight->tensor) == Fit::Fits) retyping.storeBehindCast(weight);
    co_yield static_cast<double>(index) / static_cast<double>(constants.size());
  }
}

}  // namespace netlathe::half
