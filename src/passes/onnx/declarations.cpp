#include "passes/onnx/declarations.h"

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "ir/traversal.h"
#include "ops/onnx/einsum.h"
#include "ops/onnx/window.h"

namespace netlathe::onnx {
namespace {

/// Shapes for viewers are left out beyond this, so that they never add much to a file.
constexpr size_t kDeclarationBudget = size_t{900} << 10;

/// Open sizes get no names. A runtime that follows sizes by itself, as tract does, refuses names that it cannot prove
/// equal to its own.
DeclaredType declareUnnamed(const Type& type) {
  DeclaredType declared = declare(type);
  if (type.inner) declared.inner = std::make_shared<const DeclaredType>(declareUnnamed(*type.inner));
  if (declared.shape) std::ranges::for_each(*declared.shape, [](DeclaredDim& size) { size.name.reset(); });
  return declared;
}

/// Whether a declaration of it is valid ONNX.
bool isDeclarable(const Type& type) {
  if (type.inner) return isDeclarable(*type.inner);
  return type.isTensor() && type.element != ElementType::Undefined;
}

size_t estimatedBytes(const std::string& name, const DeclaredType& type) {
  constexpr size_t kFraming = 24;
  constexpr size_t kFramingOfSize = 8;
  return name.size() + kFraming + (type.shape ? kFramingOfSize * type.shape->size() : 0);
}

/// ONNX's checker takes the size of a label from the first operand that has it, even if that one is broadcast.
bool broadcastsInEinsum(const Node* node) {
  const auto hasShape = [](const Value* value) { return value && value->shape(); };
  if (!node->is("Einsum") || !hasShape(node->output()) || !std::ranges::all_of(node->inputs(), hasShape)) return false;
  std::vector<size_t> ranks;
  for (const Value* operand : node->inputs()) ranks.push_back(*operand->rank());
  const auto equation = parseEinsum(node->stringAttribute("equation", ""), ranks);
  if (!equation || node->output()->rank() != equation->result.size()) return false;
  std::unordered_map<int64_t, Dim> firstSizes;
  for (size_t index = 0; index < ranks.size(); ++index) {
    for (size_t axis = 0; axis < ranks[index]; ++axis) {
      firstSizes.try_emplace(equation->operands[index][axis], (*node->input(index)->shape())[axis]);
    }
  }
  return !std::ranges::equal(equation->result, *node->output()->shape(),
                             [&](int64_t label, Dim size) { return firstSizes[label] != 1 || size == 1; });
}

/// Checkers infer wrong sizes from here on, and would refuse a model that declares the right ones.
bool misleadsCheckers(const Node* node) { return dropsLastWindow(*node) || broadcastsInEinsum(node); }

/// A function's body has no sizes of its own, so any call of it may be such a case.
bool mayMisleadCheckers(const Function* function) {
  return std::ranges::any_of(nodesWithin(function->body), [](const Node* node) {
    return node->op().type == "Einsum" || (node->version() < kFirstToDropWindows && node->attribute("ceil_mode") &&
                                           node->intAttribute("ceil_mode", 1) != 0);
  });
}

/// Whether it is what a block adds to the residual stream just before a layer normalization.
bool isAddedBeforeNormalization(const Value& value) {
  const Node* sum = value.rank() == 3 && value.hasOneUse() ? value.uses()[0].node : nullptr;
  if (!sum || !sum->is("Add") || sum->input(0)->rank() != sum->input(1)->rank()) return false;
  return std::ranges::any_of(sum->output()->uses(),
                             [](const Use& use) { return use.node->isAnyOf("LayerNormalization ReduceMean"); });
}

/// Constant Reshape targets let ONNX Runtime prove that both terms of such a sum have one shape. It then fuses
/// SkipLayerNormalization, which is slower on a CPU than its parts. "unk__" is how ONNX's own inference marks a size
/// that is equal to no other, so tract ignores it.
void markAsUnrelated(DeclaredType& type, size_t& count) {
  if (!type.shape) return;
  for (DeclaredDim& size : *type.shape) {
    if (!size.number) size.name = cat("unk__term", count++);
  }
}

void declareResults(Graph* graph, size_t& budget, size_t& unrelatedSizes) {
  std::unordered_map<std::string, Declaration> old;
  for (auto& [name, declaration] : graph->valueDeclarations) old.try_emplace(std::move(name), std::move(declaration));
  graph->valueDeclarations.clear();
  for (const Node* node : graph->nodes()) {
    for (const Value* result : node->outputs()) {
      if (!result || result->isOutput()) continue;
      const auto before = old.empty() ? old.end() : old.find(result->name);
      Declaration declaration = before == old.end() ? Declaration{} : std::move(before->second);
      // A runtime may need the file's word on what an unknown operator produces.
      const bool isNeeded = !node->op().definition && !node->op().function && before != old.end();
      if (!isNeeded) {
        if (budget == 0 || !isDeclarable(result->type)) continue;
        declaration.type = declareUnnamed(result->type);
        if (isAddedBeforeNormalization(*result)) markAsUnrelated(*declaration.type, unrelatedSizes);
        budget -= std::min(budget, estimatedBytes(result->name, *declaration.type));
      }
      graph->valueDeclarations.emplace_back(result->name, std::move(declaration));
    }
  }
}

/// An output's declaration stays unless it is missing or wrong: a simpler graph lets checkers see that it is wrong.
void correctOutputDeclarations(Graph* graph, bool checkersAgree) {
  for (size_t index = 0; index < graph->outputs().size(); ++index) {
    const Type& type = graph->outputs()[index]->type;
    std::optional<DeclaredType>& declared = graph->outputDeclarations[index].type;
    if (!isDeclarable(type)) continue;
    if (!declared || declared->kind == TypeKind::Unknown) {
      declared = declareUnnamed(type);
    } else if (checkersAgree && type.isTensor() && declared->element == type.element && type.shape &&
               (contradict(typeOf(*declared), type) || (!declared->shape && !graph->owner()))) {
      declared->shape = declareUnnamed(type).shape;
    }
  }
}

/// Whether a declaration gives a number for a size that the model's caller chooses.
bool fixesOpenSize(const Type& declared, const Dims& sizes) {
  const auto isFixed = [](Dim stated, Dim size) {
    return stated.isNumber() && !size.isNumber() && !size.dependsOnData();
  };
  return declared.rank() == sizes.size() && !std::ranges::equal(*declared.shape, sizes, std::not_fn(isFixed));
}

/// Checkers would find wrong sizes of a subgraph's inputs at odds with the sizes that its results are declared with,
/// and ONNX Runtime would allocate results of those sizes.
void correctInputDeclarations(Graph* subgraph) {
  for (Value* input : subgraph->inputs()) {
    if (!input->declaration || !input->declaration->type || !input->shape()) continue;
    const Type declared = typeOf(*input->declaration->type);
    if (!contradict(declared, input->type) && !fixesOpenSize(declared, *input->shape())) continue;
    Declaration corrected = *input->declaration;
    corrected.type->shape.reset();
    input->declaration = std::make_shared<Declaration>(std::move(corrected));
  }
}

}  // namespace

void declareInferredTypes(Model& model) {
  const bool checkersAgree = std::ranges::none_of(nodesWithin(model.mainGraph()), misleadsCheckers) &&
                             std::ranges::none_of(model.functions(), mayMisleadCheckers);
  size_t budget = checkersAgree ? kDeclarationBudget : 0;
  size_t unrelatedSizes = 0;
  for (Graph* graph : graphsWithin(model.mainGraph())) {
    declareResults(graph, budget, unrelatedSizes);
    correctOutputDeclarations(graph, checkersAgree);
    if (graph->owner()) correctInputDeclarations(graph);
  }
}

}  // namespace netlathe::onnx
