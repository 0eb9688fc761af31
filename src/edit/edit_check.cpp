#include "edit/edit_check.h"

#include <algorithm>

#include "analysis/inference.h"
#include "analysis/lent_function.h"
#include "analysis/numbering.h"
#include "analysis/stated_types.h"
#include "base/error.h"
#include "edit/misfit.h"
#include "edit/tflite_fit.h"
#include "ir/traversal.h"
#include "ir/verifier.h"

namespace netlathe {
namespace {

void changeDeclaredType(Value& value, auto change) {
  if (!value.declaration || !value.declaration->type) return;
  Declaration declaration = *value.declaration;
  change(*declaration.type);
  value.declaration = std::make_shared<const Declaration>(std::move(declaration));
}

void openSizes(DeclaredType& type) {
  if (type.shape) std::ranges::fill(*type.shape, DeclaredDim{});
}

bool hasScaleForEachSlice(const Value& value) {
  const Quantization* quantization = value.type.quantization.get();
  if (!quantization || quantization->scales.size() == 1 || !value.shape()) return true;
  const auto axis = checkedAxis(quantization->axis, value.shape()->size());
  return axis && !provablyDifferent((*value.shape())[*axis], quantization->scales.size());
}

bool hasProvedSizes(const Value& value) {
  return value.shape() && std::ranges::none_of(*value.shape(), &Dim::dependsOnData);
}

std::string factsOfOperands(const Node& node) {
  std::string facts = describeOperands(node);
  for (const Value* operand : node.inputs()) {
    if (!operand || !operand->contents) continue;
    for (const Dim element : *operand->contents) facts += cat(' ', element.toString());
  }
  return facts;
}

/// The body of a function has types only during a call.
std::string findMisfitWithCall(Model& model, const Node& node) {
  std::string misfit = findMisfit(model, node);
  if (!misfit.empty() || !node.op().function || node.malformed || model.dialect().statesTypes()) return misfit;
  const LentFunction lent(node);
  sortNodes(model, node.op().function->body);
  for (Node* inner : node.op().function->body->nodes()) {
    inferNode(model, inner);
    misfit = findMisfit(model, *inner);
    if (!misfit.empty()) return cat("calls ", inner->describe(), ", which ", misfit);
  }
  return {};
}

}  // namespace

EditCheck::EditCheck(Model& model) : model_(model) {
  const bool isSound = !findFault(model);
  if (isSound) infer(false);
  couldBePrepared_ = isSound && statesTypes() && findMisfitAtStoredSizes(model).empty();
  const Numbering all(model);
  nodes_.resize(model.nodeLimit());
  values_.resize(model.valueLimit());
  for (const Node* node : all.nodes()) {
    const bool wasUnfit = isSound ? !findMisfitWithCall(model, *node).empty() : node->malformed;
    nodes_[node->number()] = {wasUnfit, factsOfOperands(*node), node->attributes};
  }
  for (const Value* value : all.values()) {
    values_[value->number()] = {value->type.toString(),        value->declaration, value->type.quantization,
                                !hasScaleForEachSlice(*value), value->isOutput(),  value->rank()};
  }
  for (Value* output : model.mainGraph()->outputs()) {
    if (output) outputs_.emplace(output->name, output);
  }
}

void EditCheck::finish(const Values& stated) {
  if (model_.mainGraph()->outputs().empty()) fail("the model would have no output");
  verify(model_);
  infer(true);
  for (Graph* graph : allGraphs(model_)) {
    sortNodes(model_, graph);
    for (const Node* node : graph->nodes()) {
      if (before(*node) && before(*node)->wasUnfit) continue;
      if (const std::string misfit = findMisfitWithCall(model_, *node); !misfit.empty())
        fail(node->describe(), ' ', misfit);
    }
  }
  findStale(stated);
  if (statesTypes()) {
    restate();
    passOnNotes();
    if (const std::string misfit = couldBePrepared_ ? findMisfitAtStoredSizes(model_) : ""; !misfit.empty())
      fail(misfit);
  }
  for (Graph* graph : graphsWithin(model_.mainGraph())) redeclare(*graph);
  if (!statesTypes()) checkAsDeclared(*model_.mainGraph());
}

const EditCheck::NodeBefore* EditCheck::before(const Node& node) const {
  return node.number() < nodes_.size() ? &nodes_[node.number()] : nullptr;
}

const EditCheck::ValueBefore* EditCheck::before(const Value& value) const {
  return value.number() < values_.size() ? &values_[value.number()] : nullptr;
}

bool EditCheck::hasChanged(const Node& node) const {
  const auto isSame = [](const Attribute& a, const Attribute& b) {
    return a.name == b.name && sameAttributeValue(a.value, b.value);
  };
  const NodeBefore* old = before(node);
  return !old || old->operands != factsOfOperands(node) ||
         !std::ranges::equal(old->attributes, node.attributes, isSame);
}

bool EditCheck::hasChanged(const Value& value) const {
  return !before(value) || before(value)->type != value.type.toString();
}

void EditCheck::infer(bool isEdited) {
  if (!statesTypes()) return inferModel(model_);
  restartInference(model_);
  for (Graph* graph : allGraphs(model_)) {
    sortNodes(model_, graph);
    for (Node* node : graph->nodes()) {
      if (isEdited) {
        inferStated(*node);
      } else {
        inferNode(model_, node);
      }
    }
  }
}

/// What the file states of a result was for the old operands. What an edit states is for the new ones.
void EditCheck::inferStated(Node& node) {
  const bool isChanged = hasChanged(node);
  for (Value* result : node.outputs()) {
    if (isChanged && result && before(*result) && result->declaration == before(*result)->declaration) {
      changeDeclaredType(*result, openSizes);
    }
  }
  inferNode(model_, &node);
  if (!before(node)) completeOptions(node);
  const auto wanted = before(node) && before(node)->wasUnfit ? nullptr : demandedQuantization(node);
  if (!wanted || wanted->scales.size() != 1) return;
  for (Value* result : node.outputs()) {
    if (!result || !isInteger(result->element())) continue;
    const bool isGiven = result->declaration && result->type.quantization &&
                         (!before(*result) || result->type.quantization != before(*result)->quantization);
    if (!isGiven) result->type.quantization = wanted;
  }
}

/// Where sizes are not proved, an unchanged type does not show that they are the same.
void EditCheck::findStale(const Values& stated) {
  isStale_.assign(model_.valueLimit(), false);
  const Numbering all(model_);
  for (const Value* value : all.values()) {
    isStale_[value->number()] = hasChanged(*value);
    const std::optional<size_t> old = before(*value) ? before(*value)->rank : std::nullopt;
    hasRankChanged_ = hasRankChanged_ || (old && value->rank() && old != value->rank());
  }
  const auto isDoubted = [this](const Value* value) {
    return value && isStale_[value->number()] && !hasProvedSizes(*value);
  };
  for (const Graph* graph : allGraphs(model_)) {
    if (graph->owner() && hasChanged(*graph->owner())) {
      for (const Value* input : graph->inputs()) isStale_[input->number()] = true;
    }
    for (const Node* node : graph->nodes()) {
      for (const Value* result : node->outputs()) {
        if (!result || hasProvedSizes(*result) || isStale_[result->number()]) continue;
        isStale_[result->number()] = std::ranges::any_of(node->inputs(), isDoubted) || hasChanged(*node);
      }
    }
  }
  isStated_.assign(model_.valueLimit(), false);
  for (const Value* value : stated) isStated_[value->number()] = true;
}

/// Runtimes also know the sizes that the file declares, and hold a new node to them.
void EditCheck::checkAsDeclared(const Graph& graph) const {
  std::unordered_map<std::string_view, const Declaration*> declarations;
  for (const auto& [name, declaration] : graph.valueDeclarations) declarations[name] = &declaration;
  for (size_t index = 0; index < graph.outputs().size(); ++index)
    declarations[graph.outputs()[index]->name] = &graph.outputDeclarations[index];
  for (Node* node : graph.nodes()) {
    if (before(*node)) continue;
    for (Value* operand : node->inputs()) {
      const auto found = operand && !hasProvedSizes(*operand) ? declarations.find(operand->name) : declarations.end();
      if (found == declarations.end() || !found->second->type) continue;
      if (Type type = typeOf(*found->second->type); type.staticShape()) operand->type = std::move(type);
    }
    inferNode(model_, node);
    if (const std::string misfit = findMisfit(model_, *node); !misfit.empty()) fail(node->describe(), ' ', misfit);
  }
}

void EditCheck::restate() const {
  const Numbering all(model_);
  for (Value* value : all.values()) {
    const ValueBefore* old = before(*value);
    if (!hasScaleForEachSlice(*value) && !(old && old->wasUnfit)) {
      fail(quote(value->name), " would be ", value->type.toString(), ", with ", value->type.quantization->scales.size(),
           " scales along axis ", value->type.quantization->axis);
    }
    const bool hasNewScale = value->type.quantization && (!old || old->quantization != value->type.quantization);
    if (hasNewScale && value->declaration && !isInteger(value->element())) {
      fail(quote(value->name), " would be ", value->type.toString(), ", and only integers have a scale");
    }
    const bool isStale = hasChanged(*value) || value->declaration != old->declaration;
    if (isStale && value->kind() != ValueKind::Input) declareAsInferred(*value);
  }
}

/// A signature of a TFLite file knows an output by the notes on its tensor, so these go with the output's name.
void EditCheck::passOnNotes() const {
  for (Value* output : model_.mainGraph()->outputs()) {
    const auto found = outputs_.find(output->name);
    Value* old = found == outputs_.end() ? output : found->second;
    if (old == output || (old->isAlive() && old->isOutput()) || !old->declaration || !old->declaration->type) continue;
    std::string notes = old->declaration->type->extra;
    changeDeclaredType(*output, [&](DeclaredType& type) { std::swap(type.extra, notes); });
    changeDeclaredType(*old, [&](DeclaredType& type) { type.extra = notes; });
  }
}

void EditCheck::redeclare(Graph& graph) const {
  for (Value* input : graph.inputs()) {
    if (!graph.owner() || !isStale_[input->number()]) continue;
    changeDeclaredType(*input, [input](DeclaredType& type) {
      if (input->type.kind != TypeKind::Unknown) type = declare(input->type);
      type.shape.reset();
    });
  }
  std::unordered_map<std::string_view, const Value*> defined;
  for (const Value* initializer : graph.initializers()) defined.emplace(initializer->name, initializer);
  for (const Node* node : graph.nodes()) {
    for (const Value* result : node->outputs()) {
      if (result) defined.emplace(result->name, result);
    }
  }
  for (auto& [name, declaration] : graph.valueDeclarations) {
    const Value* value = defined.contains(name) ? defined.at(name) : nullptr;
    if (value && (!isStale_[value->number()] || (isStated_[value->number()] && !value->shape()))) continue;
    // Nothing else gives the element type of an unknown operator's result.
    const bool isNeeded = value && value->producer() && !value->producer()->op().definition && !value->shape();
    if (isNeeded && declaration.type) openSizes(*declaration.type);
    if (!isNeeded) name.clear();
  }
  std::erase_if(graph.valueDeclarations, [](const auto& entry) { return entry.first.empty(); });
  for (size_t index = 0; index < graph.outputs().size(); ++index) redeclareOutput(graph, index);
}

void EditCheck::redeclareOutput(Graph& graph, size_t index) const {
  const Value& output = *graph.outputs()[index];
  std::optional<DeclaredType>& declared = graph.outputDeclarations[index].type;
  const bool isNew = !before(output) || !before(output)->wasOutput;
  const bool clashes = declared && contradict(typeOf(*declared), output.type);
  if (!isNew && !clashes && !isStale_[output.number()] && (declared || graph.owner())) return;
  if (output.shape() || output.type.inner) {
    if (clashes || !isStated_[output.number()] || hasProvedSizes(output)) declared = declare(output.type);
    return;
  }
  const auto noted =
      std::ranges::find(graph.valueDeclarations, output.name, &std::pair<std::string, Declaration>::first);
  const bool isNoted = noted != graph.valueDeclarations.end() && noted->second.type && noted->second.type->shape;
  if (isNoted && (isNew || !declared)) declared = noted->second.type;
  if (declared && (isStated_[output.number()] || (isNoted && isNew))) {
    const bool isInferred = output.producer() && output.producer()->op().definition;
    if (isInferred && contradict(typeOf(*declared), output.type)) {
      fail("the output ", quote(output.name), " would be ", output.type.toString(), ", and not of its declared type");
    }
    return;
  }
  if (!isNew && declared && !graph.owner() && !hasRankChanged_) {
    openSizes(*declared);
    if (output.element() != ElementType::Undefined) declared->element = output.element();
    return;
  }
  // ONNX's checker wants the rank of each output, but it also does of each input.
  const bool mayLackRank = graph.owner() || std::ranges::any_of(graph.inputs(), [](const Value* input) {
                             return input->type.isTensor() && !input->shape();
                           });
  if (mayLackRank && output.element() != ElementType::Undefined) {
    declared = declare(output.type);
  } else if (graph.owner()) {
    declared.reset();
  } else {
    fail("the type of the output ", quote(output.name), " is not known: give it");
  }
}

}  // namespace netlathe
