#include "passes/half/half_precision.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "analysis/inference.h"
#include "ir/traversal.h"
#include "ops/onnx/dialect.h"
#include "passes/finish.h"
#include "passes/half/hazards.h"
#include "passes/half/minimum_cut.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace half {
namespace {

/// Half precision pays in products and in weights. All other nodes only follow, so as to save Casts.
bool gainsFromHalf(const Unit& unit) {
  return unit.node && (unit.node->op().definition->multiplyAdds || std::ranges::any_of(unit.reads, isWeight, valueOf));
}

/// A value costs one Cast unless all units around it agree.
void addCostOfValue(MinimumCut& cut, const std::vector<MinimumCut::Vertex>& members) {
  const bool touchesSingle = std::ranges::count(members, MinimumCut::kSource) > 0;
  const bool touchesHalf = std::ranges::count(members, MinimumCut::kSink) > 0;
  const bool isSettled = std::ranges::all_of(members, [&](MinimumCut::Vertex each) { return each == members[0]; });
  if (isSettled || (touchesSingle && touchesHalf)) return;
  if (members.size() == 2) {
    cut.addEdge(members[0], members[1], 1);
    cut.addEdge(members[1], members[0], 1);
    return;
  }
  const MinimumCut::Vertex entry = cut.addVertex();
  const MinimumCut::Vertex exit = cut.addVertex();
  cut.addEdge(entry, exit, 1);
  for (const MinimumCut::Vertex member : members) {
    cut.addEdge(member, entry, MinimumCut::kUncuttable);
    cut.addEdge(exit, member, MinimumCut::kUncuttable);
  }
}

void settleWithFewestCasts(Units& units) {
  MinimumCut cut;
  std::vector<MinimumCut::Vertex> vertices;
  for (Unit& unit : units.list) {
    if (unit.precision == Precision::Open && gainsFromHalf(unit)) unit.precision = Precision::Half;
    const MinimumCut::Vertex side = unit.precision == Precision::Half ? MinimumCut::kSink : MinimumCut::kSource;
    vertices.push_back(unit.precision == Precision::Open ? cut.addVertex() : side);
  }
  for (const Unit& unit : units.list) {
    for (const Value* value : unit.defines) {
      std::vector<MinimumCut::Vertex> members = units.around(value);
      for (MinimumCut::Vertex& member : members) member = vertices[member];
      addCostOfValue(cut, members);
    }
  }
  const std::vector<bool> isSingleSide = cut.solve();
  for (size_t index = 0; index < vertices.size(); ++index) {
    Unit& unit = units.list[index];
    if (isSingleSide[vertices[index]]) unit.keepSingle("fewer Casts");
    if (unit.precision == Precision::Open) unit.precision = Precision::Half;
  }
}

/// `listed` are the inputs that the samples were read for. An old file's constants have since left that list.
void learnFromSamples(Units& units, const Model& model, const Values& listed, std::vector<Sample> samples) {
  try {
    std::vector<Outputs> expected;
    for (Sample& sample : samples) {
      Sample given;
      for (size_t index = 0; index < listed.size(); ++index) {
        if (listed[index]->kind() == ValueKind::Input) given.push_back(sample[index]);
      }
      sample = std::move(given);
      expected.push_back(keepObservedLossesSingle(units, model, sample));
    }
    keepAmplifiedLossesSingle(units, model, samples, expected);
  } catch (const Declined& reason) {
    fail("the sample inputs cannot be evaluated: ", reason.what());
  }
}

void declareHalf(Declaration& declaration) {
  if (declaration.type) declaration.type->element = ElementType::Float16;
}

class Retyping {
 public:
  Retyping(Model& model, HalfPrecisionRecord& record) : model_(model), record_(record) {}

  void apply(const Units& units) {
    isHalf_.assign(model_.valueLimit(), false);
    twins_.assign(model_.valueLimit(), nullptr);
    for (const Unit& unit : units.list) {
      if (unit.precision == Precision::Half) retype(unit);
      if (!unit.node || unit.passesValue()) continue;
      ++(unit.precision == Precision::Half ? record_.nodes : record_.keptByReason[unit.reason]);
    }
    for (Value* constant : constantsOf(model_)) {
      const auto wantsHalf = [&](uint32_t reader) { return units.list[reader].precision == Precision::Half; };
      const auto readers = units.readersOf(constant);
      if (readers.size() == constant->uses().size() && std::ranges::all_of(readers, wantsHalf)) {
        halve(constant);
        isHalf_[constant->number()] = true;
      }
    }
    for (const Unit& unit : units.list) {
      for (const Use& read : unit.reads) connect(read, unit.precision == Precision::Half);
    }
    removeIdleCasts();
  }

  void storeWeightsInHalf(FitCache& fits) {
    const auto needsExactly = [](const Use& use) {
      return use.node->isReturn() || use.node->kept || use.node->has(kQuantizes);
    };
    for (Value* weight : constantsOf(model_)) {
      if (!isWeight(weight) || std::ranges::any_of(weight->uses(), needsExactly) ||
          fits.of(weight->tensor) != Fit::Fits) {
        continue;
      }
      const std::vector<Use> uses(weight->uses().begin(), weight->uses().end());
      halve(weight);
      Value* restored = cast(weight, ElementType::Float32);
      for (const Use& use : uses) model_.setInput(use.node, use.index, restored);
    }
  }

 private:
  static Values constantsOf(const Model& model) {
    Values constants;
    for (const Graph* graph : graphsWithin(model.mainGraph())) {
      for (Value* value : graph->initializers()) {
        if (value->constant() && value->isUsed() && isSingle(value)) constants.push_back(value);
      }
    }
    return constants;
  }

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

  Value* cast(Value* value, ElementType type) {
    Value* result = model_.addUndefined(value->graph(), nameInType(value->name, type));
    result->type = Type::tensor(type);
    model_.addNode(value->graph(), model_.findOperator({}, "Cast"), {value}, {result},
                   {{"to", static_cast<int64_t>(type)}});
    ++record_.casts;
    return result;
  }

  static std::string nameInType(const std::string& name, ElementType type) {
    return name.empty() ? name : cat(name, '_', elementName(type));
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
      twin = cast(value, wantsHalf ? ElementType::Float16 : ElementType::Float32);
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
    }
  }

  Model& model_;
  HalfPrecisionRecord& record_;
  /// By value: whether it has become f16, and the same value in the other type.
  std::vector<bool> isHalf_;
  Values twins_;
};

}  // namespace
}  // namespace half

HalfPrecisionRecord convertToHalfPrecision(Model& model, const HalfPrecisionSettings& settings) {
  if (&model.dialect() != &onnxDialect()) fail("only an ONNX model can be converted to half precision");
  if (!model.findOperator({}, "Cast")->definition)
    fail("half precision needs an opset from 7 to ", onnx::newestOpset());
  const auto listed = model.mainGraph()->inputs();
  const Values inputs(listed.begin(), listed.end());
  prepareModel(model);
  inferModel(model);
  HalfPrecisionRecord record;
  half::FitCache fits;
  half::Retyping retyping(model, record);
  if (settings.computes) {
    half::Units units(model, settings.changesInterface);
    half::keepHazardsSingle(units, model, fits);
    half::learnFromSamples(units, model, inputs, settings.samples);
    half::settleWithFewestCasts(units);
    retyping.apply(units);
  }
  if (settings.storesAllWeights) retyping.storeWeightsInHalf(fits);
  inferModel(model);
  finishModel(model);
  return record;
}

}  // namespace netlathe
