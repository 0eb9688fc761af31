// ONNX Runtime's Attention does the projections too, and writes them head by head, so that nothing has to be moved.

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "ops/onnx/dialect.h"
#include "passes/element_order.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"
#include "passes/passes.h"
#include "passes/permutation.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

/// Queries, keys and values.
constexpr int64_t kRoles = 3;
constexpr size_t kMaskOperand = 5;

struct HeadSizes {
  Dim batch;
  Dim positions;
  int64_t heads;
  int64_t width;

  int64_t hidden() const { return heads * width; }
};

/// The Split that `operand` comes from, and the value that holds all three roles.
struct PackedRole {
  const Node* split;
  int64_t index;
  Value* source;
};

/// The transposition that brings the number of the part to the front, if the Split has three and `part` is a third.
std::optional<Transposition> partsInFront(const Node& split, const Value& part) {
  const auto axis = split.outputs().size() == kRoles ? axisOf(split, 0) : std::nullopt;
  Dims sizes = *split.input(0)->shape();
  if (!axis || part.rank() != sizes.size() || sizes[*axis] != (*part.shape())[*axis] * kRoles) return std::nullopt;
  sizes = *part.shape();
  sizes.insert(sizes.begin() + static_cast<std::ptrdiff_t>(*axis), kRoles);
  Ints permutation = axisRange(0, sizes.size());
  std::rotate(permutation.begin(), permutation.begin() + static_cast<std::ptrdiff_t>(*axis),
              permutation.begin() + static_cast<std::ptrdiff_t>(*axis) + 1);
  return Transposition{sizes, permutation};
}

/// Proves that `operand` is one third of the last axis of a value, however reshapes and Transposes took it out.
std::optional<PackedRole> packedRole(Value* operand, const HeadSizes& sizes) {
  constexpr size_t kLongestChain = 8;
  if (!operand || !operand->shape()) return std::nullopt;
  const bool hasHeads = *operand->shape() == Dims{sizes.batch, sizes.heads, sizes.positions, sizes.width};
  if (!hasHeads && *operand->shape() != Dims{sizes.batch, sizes.positions, sizes.hidden()}) return std::nullopt;
  PackedRole role{nullptr, 0, operand};
  std::vector<Transposition> steps;
  for (size_t length = 0; length < kLongestChain; ++length) {
    const Node* node = role.source->producer();
    if (!node || !role.source->hasOneUse() || !node->has(kMovesData) || !node->input(0)->shape()) break;
    if (const auto permutation = permutationOf(node)) {
      Transposition& step = steps.emplace_back(*node->input(0)->shape(), *permutation);
      if (!role.split) {
        // After the Split all three parts move together, behind their number.
        step.sizes.insert(step.sizes.begin(), kRoles);
        for (int64_t& axis : step.permutation) ++axis;
        step.permutation.insert(step.permutation.begin(), 0);
      }
    } else if (const auto step = node->is("Split") && !role.split ? partsInFront(*node, *role.source) : std::nullopt) {
      steps.push_back(*step);
      role.split = node;
      role.index = role.source->resultIndex();
    } else if (!node->has(kReshapes)) {
      break;
    }
    role.source = node->input(0);
  }
  if (!role.split || !role.source->hasOneUse()) return std::nullopt;
  ElementOrder actual(*role.source->shape());
  ElementOrder wanted = actual;
  const bool follows =
      std::all_of(steps.rbegin(), steps.rend(), [&actual](const Transposition& step) { return actual.follow(step); }) &&
      wanted.follow({{sizes.batch, sizes.positions, kRoles, sizes.heads, sizes.width},
                     hasHeads ? Ints{2, 0, 3, 1, 4} : Ints{2, 0, 1, 3, 4}});
  return follows && actual.isProvedSame(wanted) ? std::optional(role) : std::nullopt;
}

/// `parameter` with the thirds of its last axis in that order.
Value* inOrderOfRoles(Patch& patch, Value* parameter, const Ints& order) {
  if (std::ranges::is_sorted(order)) return parameter;
  const size_t axis = parameter->tensor->dims.size() - 1;
  const int64_t third = parameter->tensor->dims[axis] / kRoles;
  std::vector<TensorRef> parts;
  for (const int64_t index : order) {
    parts.push_back(slicedTensor(parameter->tensor, axis, index * third, (index + 1) * third));
    if (!parts.back()) return nullptr;
  }
  return patch.constant(concatenatedTensor(parts, axis), parameter->name);
}

/// Nothing if the node does more than the other operator can, or is the faster of the two.
std::optional<HeadSizes> plainHeadSizes(const Node& node) {
  // Without a mask MultiHeadAttention works in tiles, which wins once the scores outgrow the cache.
  constexpr int64_t kLongestUntiled = 256;
  const auto isShared = [](const Attribute& each) { return each.name == "num_heads" || each.name == "scale"; };
  const Value* queries = node.input(0);
  if (!queries || queries->rank() != 3 || node.outputs().size() != 1 || node.inputs().size() > kMaskOperand + 1 ||
      node.input(3) || node.input(4) || !std::ranges::all_of(node.attributes, isShared)) {
    return std::nullopt;
  }
  const Dims& sizes = *queries->shape();
  const int64_t heads = node.intAttribute("num_heads", 0);
  const int64_t hidden = sizes[2].asNumber().value_or(0);
  if (heads <= 0 || hidden <= 0 || hidden > INT32_MAX || hidden % heads != 0) return std::nullopt;
  if (!node.input(kMaskOperand) && !provablyAtMost(sizes[1], kLongestUntiled)) return std::nullopt;
  return HeadSizes{sizes[0], sizes[1], heads, hidden / heads};
}

bool packAttention(const Node& node, Patch& patch) {
  static const Pattern kProjection("Add(MatMul(x, w), b) | MatMul(x, w)");
  const auto sizes = patch.scope() ? std::nullopt : plainHeadSizes(node);
  const auto queries = sizes ? packedRole(node.input(0), *sizes) : std::nullopt;
  if (!queries) return false;
  Ints order{queries->index};
  for (const size_t operand : {1, 2}) {
    const auto role = packedRole(node.input(operand), *sizes);
    if (!role || role->split != queries->split) return false;
    order.push_back(role->index);
  }
  const auto projection = kProjection.match(queries->source);
  const Tensor* weight = projection ? (*projection)["w"]->constant() : nullptr;
  const Ints columns{kRoles * sizes->hidden()};
  if (!weight || weight->count() == 0 || weight->dims != Ints{weight->dims.empty() ? 0 : weight->dims[0], columns[0]})
    return false;
  Value* bias = (*projection)["b"];
  if (bias && (!bias->constant() || bias->tensor->dims != columns)) return false;
  // The CPU's kernel does not run without a bias.
  bias = bias ? inOrderOfRoles(patch, bias, order) : patch.constant(uniformTensor(Array(weight->type, {}), columns));
  Value* weights = inOrderOfRoles(patch, (*projection)["w"], order);
  Value* rows = reshape(patch, (*projection)["x"], {sizes->batch, sizes->positions, weight->dims[0]});
  if (!bias || !weights || !rows || !bias->constant()) return false;
  patch.allowMoreData(bias->tensor->byteSize());
  return patch.replace(
      node, patch.node(patch.model().findOperator(kMicrosoftDomain, "Attention"),
                       {rows, weights, bias, nullptr, nullptr, node.input(kMaskOperand)}, 1, node.attributes));
}

constexpr std::array kPackedAttentionRules{
    Rule{.name = "ort-packed-attention",
         .exactness = Exactness::Rounding,
         .identity = "MultiHeadAttention of the thirds of one projection is Attention, if it has a mask or at most 256 "
                     "positions",
         .operators = "com.microsoft.MultiHeadAttention",
         .apply = packAttention,
         .onRequest = true},
};

}  // namespace
}  // namespace onnx

constinit const Pass kPackedAttentionPass{.name = "ort-projections",
                                          .summary = "Moves the projections into ONNX Runtime's attention",
                                          .rules = onnx::kPackedAttentionRules,
                                          .dialect = "onnx"};

}  // namespace netlathe
