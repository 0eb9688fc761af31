#include <algorithm>
#include <array>
#include <utility>

#include "analysis/evaluator.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

/// What `fillOf` has seen behind `value`, done again with another scalar.
Value* refilled(Patch& patch, const Value* value, const Array& scalar) {
  if (const Tensor* tensor = value->constant()) return patch.constant(uniformTensor(scalar, tensor->dims));
  const Node& node = *value->producer();
  if (node.is("ConstantOfShape")) return filled(patch, scalar, node.input(0));
  return patch.rebuildWith(node, 0, refilled(patch, node.input(0), scalar))->output();
}

bool computesInFloats(const Node& node) {
  return isFloat(node.output()->element()) || (node.input(0) && isFloat(node.input(0)->element()));
}

bool computeOnFills(const Node& node, Patch& patch) {
  if (!(node.has(kElementwise) || node.has(kBroadcasting)) || node.has(kQuantizes) || node.outputs().size() != 1) {
    return false;
  }
  const Value* largest = nullptr;
  std::vector<Datum> scalars;
  for (const Value* operand : node.inputs()) {
    auto fill = fillOf(operand);
    if (operand && !fill) return false;
    scalars.push_back(fill ? Datum::tensor(std::move(*fill)) : Datum{});
    if (operand && !largest && !operand->constant()) largest = operand;
  }
  const auto fitsLargest = [&](const Value* operand) {
    return !operand || operand == largest || broadcastsInto(operand, largest);
  };
  if (!largest || !std::ranges::all_of(node.inputs(), fitsLargest) || !node.op().definition->evaluate) return false;
  try {
    const Datum result = evaluateNode(node, scalars, {})[0];
    return result.array && result.array->count() == 1 &&
           patch.replace(node.output(), refilled(patch, largest, *result.array));
  } catch (const Declined&) {
    return false;
  }
}

bool computeExactly(const Node& node, Patch& patch) {
  return node.output() && !computesInFloats(node) && computeOnFills(node, patch);
}

bool computeWithRounding(const Node& node, Patch& patch) {
  return node.output() && computesInFloats(node) && computeOnFills(node, patch);
}

bool fillAtOnce(const Node& node, Patch& patch) {
  const bool joins = node.is("Concat");
  const auto fill = joins || copiesElements(node) ? fillOf(node.input(0)) : std::nullopt;
  const Dims* sizes = fill ? node.output()->shape() : nullptr;
  if (!sizes) return false;
  if (joins && !std::ranges::all_of(node.inputs(), [&](const Value* part) { return fillOf(part) == fill; }))
    return false;
  Value* target = node.input(1);
  if (!target || target->contents != *sizes || target->rank() != 1 || target->element() != ElementType::Int64) {
    target = sizesOf(patch, *sizes, {});
  }
  patch.requireFewerNodes();
  return mayMake(patch, "ConstantOfShape", fill->type()) && patch.replace(node.output(), filled(patch, *fill, target));
}

bool omitZeroStates(const Node& node, Patch& patch) {
  constexpr size_t kFirstState = 5;
  Values operands = node.inputList();
  for (size_t index = kFirstState; index < std::min(operands.size(), kFirstState + 2); ++index) {
    if (fillNumber(operands[index]) == 0.0) operands[index] = nullptr;
  }
  return !std::ranges::equal(operands, node.inputs()) && patch.replace(node, patch.rebuild(node, std::move(operands)));
}

constexpr std::array kUniformValueRules{
    Rule{"uniform-exact", Exactness::Exact, "An element-wise operator on uniform integers gives a uniform result", "",
         computeExactly, kPure},
    Rule{"uniform-rounded", Exactness::Rounding, "The same for floats", "", computeWithRounding, kPure},
    Rule{"uniform-moved", Exactness::Exact, "Moving the elements of a uniform tensor is filling the result", "",
         fillAtOnce, kMovesData},
    Rule{"zero-states", Exactness::Exact, "An initial state of zeros is the default of a recurrent layer",
         "GRU LSTM RNN", omitZeroStates},
};

}  // namespace
}  // namespace onnx

constinit const Pass kUniformValuesPass{.name = "uniform-values",
                                        .summary = "Computes with tensors that repeat one value, whatever their sizes",
                                        .rules = onnx::kUniformValueRules,
                                        .dialect = "onnx"};

}  // namespace netlathe
