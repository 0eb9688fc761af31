#include "passes/adapt/input_sizes.h"

#include <algorithm>
#include <utility>

#include "analysis/size_clash.h"
#include "base/error.h"
#include "ir/clone.h"
#include "ir/traversal.h"
#include "ops/tflite/layout.h"
#include "passes/finish.h"
#include "passes/interface.h"
#include "passes/onnx/control_flow/regions.h"
#include "passes/optimizer.h"
#include "symbolic/symbol_table.h"

namespace netlathe {
namespace adapt {
namespace {

/// TFLite stores a number beside each open size, and runtimes prepare the model with those first.
void storePlaceholders(Model& model, const SizeChanges& changes) {
  const auto oldSize = [&changes](Dim symbol) {
    const auto change =
        std::ranges::find_if(changes, [&](const SizeChange& each) { return each.to.name == symbol.toString(); });
    return change == changes.end() ? std::nullopt : std::optional(change->from);
  };
  for (uint32_t number = 0; number < model.valueLimit(); ++number) {
    Value& value = *model.value(ValueId{number});
    if (value.graph() != model.mainGraph() || value.tensor || !value.shape() || !value.declaration) continue;
    if (value.type.staticShape()) continue;
    tflite::Record notes = tflite::tensorNotes(value);
    Ints sizes = tflite::storedShape(value, notes);
    for (size_t axis = 0; axis < std::min(sizes.size(), value.shape()->size()); ++axis) {
      sizes[axis] = substitute((*value.shape())[axis], oldSize).value_or(sizes[axis]);
    }
    notes.setNumbers("shape", sizes);
    Declaration declaration = *value.declaration;
    declaration.type->extra = tflite::notesOf(notes);
    value.declaration = std::make_shared<const Declaration>(std::move(declaration));
  }
}

bool isRecurrent(const Model& model) {
  return std::ranges::any_of(nodesWithin(model.mainGraph()), [](const Node* node) {
    return node->isAnyOf("GRU LSTM RNN") || node->intAttribute("time_major", 0) != 0;
  });
}

bool namesBatch(const SizeChange& change) {
  const std::string name = change.to.name.value_or("");
  return name.find("atch") != std::string::npos && name.find("patch") == std::string::npos;
}

bool changeAlike(const SizeChange& a, const SizeChange& b) { return a.from == b.from && a.to == b.to; }

/// The changes that are of a batch: at most one for each input. docs/adapting.md gives the rules.
SizeChanges findBatches(const Model& model, const SizeChanges& changes) {
  const bool mayBeTimeMajor = isRecurrent(model);
  const auto sizesOf = [&](const SizeChange& change) { return *changedInput(model, change)->declaration->type->shape; };
  // With a name that an input has already, the batch is there, and this size only joins it.
  const auto isTaken = [&](const SizeChange& change) {
    return change.to.name && std::ranges::any_of(model.mainGraph()->inputs(), [&](const Value* input) {
             const auto* type = input->declaration && input->declaration->type ? &*input->declaration->type : nullptr;
             return type && type->shape && std::ranges::count(*type->shape, change.to.name, &DeclaredDim::name) > 0;
           });
  };
  const auto isLikely = [&](const SizeChange& change) {
    const std::vector<DeclaredDim> sizes = sizesOf(change);
    const bool isTimeMajor = mayBeTimeMajor && sizes.size() >= 2 && sizes[1].number == 1 &&
                             (sizes[0].number != 1 || std::ranges::none_of(changes, [&](const SizeChange& other) {
                                return other.input == change.input && other.axis == 0;
                              }));
    return change.axis == (isTimeMajor && sizes.size() <= 3 ? 1 : 0);
  };
  SizeChanges batches;
  const auto take = [&](const auto& isBatch) {
    for (const SizeChange& change : changes) {
      const bool isFree = std::ranges::count(batches, change.input, &SizeChange::input) == 0;
      if (isFree && change.from > 0 && !isTaken(change) && isBatch(change)) batches.push_back(change);
    }
  };
  take(namesBatch);
  take(isLikely);
  take([&](const SizeChange& change) {
    return std::ranges::any_of(batches, [&](const SizeChange& batch) { return changeAlike(batch, change); });
  });
  return batches;
}

/// A model may run at its old sizes alone, as one with a table of positions does. Open sizes do not prove that.
void tryOtherExtents(const Model& model, const SizeChanges& changes) {
  if (std::ranges::none_of(changes, [](const SizeChange& change) { return change.to.name.has_value(); })) return;
  const auto tryWith = [&](int64_t factor, int64_t added) {
    SizeChanges fixed = changes;
    for (SizeChange& change : fixed) {
      if (change.to.name) change.to = {.number = (change.from * factor) + added};
    }
    changeExtents(*cloneModel(model), fixed);
  };
  try {
    // Networks shrink an image by up to this factor, and some take only multiples of it.
    constexpr int64_t kStride = 32;
    tryWith(1, kStride);
  } catch (const Error&) {
    try {
      tryWith(2, 0);
    } catch (const Error& error) {
      fail("the model runs at no other sizes. At twice the old ones, ", error.what());
    }
  }
}

/// Each of these leaves every axis where it is, so that the batch is easy to follow.
Steps clearTheWay(Model& model, Strings passes, RewriteLog& log) {
  PassRequest request{.passes = std::move(passes), .settings = {.exact = true}};
  for (Steps steps = optimizeModel(model, request, log); steps.step();) co_yield steps.progress();
  prepareModel(model);
}

void requireFitWithin(const Graph& graph) {
  for (const Node* node : graph.nodes()) {
    requireFit(*node);
    const auto condition = onnx::isSoundIf(*node) ? onnx::soleNumber(node->input(0)) : std::nullopt;
    if (condition) requireFitWithin(*onnx::branchOf(*node, *condition != 0));
  }
}

}  // namespace

Value* changedInput(const Model& model, const SizeChange& change) {
  const auto inputs = model.mainGraph()->inputs();
  const auto found = std::ranges::find(inputs, change.input, &Value::name);
  return found == inputs.end() ? nullptr : *found;
}

Dim newSize(Model& model, const SizeChange& change) {
  if (change.to.number) return *change.to.number;
  const Dim size = model.symbols().inputSize(*change.to.name);
  SymbolTable::narrow(size, {.min = 1});
  return size;
}

void declareChanges(Model& model, const SizeChanges& changes) {
  for (const SizeChange& change : changes) {
    Value& input = *changedInput(model, change);
    Declaration declaration = *input.declaration;
    DeclaredDim& size = (*declaration.type->shape)[change.axis];
    size = {change.to.number, change.to.name, size.extra};
    if (size.name) model.trustedDimNames.push_back(*size.name);
    input.declaration = std::make_shared<const Declaration>(std::move(declaration));
  }
  for (Graph* graph : graphsWithin(model.mainGraph())) {
    for (auto& [name, declaration] : graph->valueDeclarations) {
      if (declaration.type) declaration.type->shape.reset();
    }
  }
  if (model.dialect().statesTypes()) storePlaceholders(model, changes);
  redeclareOutputs(model);
}

void requireFit(const Node& node) {
  const auto isEmpty = [](const Value* operand) {
    return operand && !operand->constant() && operand->shape() && product(*operand->shape()) == 0;
  };
  if (!(std::ranges::any_of(node.inputs(), isEmpty) ? hasRankClash(node) : hasSizeClash(node))) return;
  Strings operands;
  for (const Value* operand : node.inputs()) {
    if (!operand) continue;
    const auto numbers = operand->rank() == 1 ? operand->ints() : std::nullopt;
    const bool isBrief = numbers && numbers->size() <= 8;
    operands.push_back(isBrief ? cat('{', join(*numbers, ","), '}') : operand->type.toString());
  }
  fail("the model cannot take these sizes: ", node.describe(), " would get ", join(operands));
}

}  // namespace adapt

SizeChanges setOpenSizes(Model& model, const std::string& input, std::vector<DeclaredDim> sizes) {
  const Value* value = findInput(model, input);
  const DeclaredType* type = value->declaration && value->declaration->type ? &*value->declaration->type : nullptr;
  SizeChanges changes;
  for (size_t axis = 0; type && type->shape && type->shape->size() == sizes.size() && axis < sizes.size(); ++axis) {
    const std::optional<int64_t> old = (*type->shape)[axis].number;
    if (old.value_or(-1) < 0 || (!sizes[axis].number && !sizes[axis].name) || sizes[axis].number == old) continue;
    changes.push_back({value->name, axis, *old, std::exchange(sizes[axis], {})});
  }
  setInputShape(model, input, sizes);
  return changes;
}

Steps changeFixedSizes(Model& model, SizeChanges changes, RewriteLog& log) {
  using namespace adapt;
  std::erase_if(changes, [&](const SizeChange& change) { return !changedInput(model, change); });
  if (changes.empty()) co_return;
  SizeChanges batches = findBatches(model, changes);
  std::erase_if(changes, [&](const SizeChange& change) {
    return std::ranges::any_of(
        batches, [&](const SizeChange& batch) { return batch.input == change.input && batch.axis == change.axis; });
  });
  if (!changes.empty()) {
    // Sizes that the graph computes follow by themselves, so nothing is folded yet.
    for (Steps steps = clearTheWay(model, {"functions", "dead-code"}, log); steps.step();)
      co_yield steps.progress() / 4;
    tryOtherExtents(model, changes);
    logChanges(model, "change-extents", log, [&] { changeExtents(model, changes); });
  }
  while (!batches.empty()) {
    SizeChanges alike;
    const SizeChange first = batches[0];
    std::erase_if(batches,
                  [&](const SizeChange& batch) { return changeAlike(batch, first) && (alike.push_back(batch), true); });
    const Strings passes{"fold-constants", "functions", "branches", "failing-branches", "sequences", "dead-code"};
    for (Steps steps = clearTheWay(model, passes, log); steps.step();) co_yield 0.25 + (steps.progress() / 2);
    logChanges(model, "change-batch", log, [&] { changeBatch(model, alike); });
  }
}

void requireSizesFit(const Model& model) { adapt::requireFitWithin(*model.mainGraph()); }

}  // namespace netlathe
