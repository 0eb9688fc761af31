// Merges Transposes with each other and with matrix products.

#include <algorithm>
#include <array>
#include <utility>

#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "passes/permutation.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

bool composeTransposes(const Node& node, Patch& patch) { return composeTranspositions(node, patch, transpose); }

bool transposeAsReshape(const Node& node, Patch& patch) { return reshapeForTransposition(node, patch, reshape); }

Ints matrixSwap(size_t rank) {
  Ints permutation = axisRange(0, rank);
  std::swap(permutation[rank - 2], permutation[rank - 1]);
  return permutation;
}

bool swapsMatrixAxes(const Node* node) {
  const auto permutation = permutationOf(node);
  return permutation && permutation->size() >= 2 && *permutation == matrixSwap(permutation->size());
}

/// A Gemm, or a MatMul that can be one.
bool fitsGemm(const Node& product, const Patch& patch) {
  return product.is("Gemm") || (product.input(0)->rank() == 2 && product.input(1)->rank() == 2 &&
                                isCommonFloat(product.output()->element()) && patch.versionOf("Gemm") >= 11);
}

constexpr std::array<std::string_view, 2> kTransposeFlags{"transA", "transB"};

Attributes withTransposeFlag(Attributes attributes, size_t side, bool isSet) {
  return isSet ? withAttribute(std::move(attributes), kTransposeFlags[side], int64_t{1})
               : withoutAttribute(std::move(attributes), kTransposeFlags[side]);
}

bool hasTransposeFlag(const Node& product, size_t side) { return product.intAttribute(kTransposeFlags[side], 0) != 0; }

bool absorbOperandTransposes(const Node& node, Patch& patch) {
  const auto isAbsorbed = [&node](size_t side) {
    const Node* inner = node.input(side)->producer();
    if (!swapsMatrixAxes(inner)) return false;
    // Runtimes fuse a quantized product by its operator, so that stays.
    const Node* before = inner->input(0)->producer();
    return node.is("Gemm") || !before || !before->has(kQuantizes);
  };
  if (!(isAbsorbed(0) || isAbsorbed(1)) || !fitsGemm(node, patch)) return false;
  Values operands = node.inputList();
  Attributes attributes = node.attributes;
  for (size_t side = 0; side < 2; ++side) {
    if (!isAbsorbed(side)) continue;
    operands[side] = operands[side]->producer()->input(0);
    attributes = withTransposeFlag(std::move(attributes), side, !hasTransposeFlag(node, side));
  }
  return patch.replace(node.output(), patch.op("Gemm", std::move(operands), std::move(attributes)));
}

/// The matrices of `operand` transposed, if that takes no further node.
Value* freelySwapped(Patch& patch, Value* operand) {
  if (operand->rank().value_or(0) < 2) return nullptr;
  const Ints swap = matrixSwap(*operand->rank());
  if (operand->constant()) return patch.constant(transposedTensor(operand->tensor, swap));
  const Node* inner = soleProducer(operand, "Transpose");
  const auto permutation = permutationOf(inner);
  return permutation ? transpose(patch, inner->input(0), composed(*permutation, swap)) : nullptr;
}

Value* swappedGemm(Patch& patch, const Node& product) {
  // Runtimes pack a weight ahead of time only as the second operand, so it moves only if a second transposition goes.
  if (product.input(1)->constant() && !hasTransposeFlag(product, 0)) return nullptr;
  Value* bias = product.input(2);
  if (bias && bias->rank() != 0) {
    const Tensor* tensor = bias->constant();
    if (!tensor || tensor->dims.size() > 2) return nullptr;
    bias = patch.constant(tensor->dims.size() == 1 ? reshapedTensor(*tensor, {tensor->count(), 1})
                                                   : transposedTensor(bias->tensor, matrixSwap(2)));
  }
  Attributes attributes = product.attributes;
  for (size_t side = 0; side < 2; ++side) {
    attributes = withTransposeFlag(std::move(attributes), side, !hasTransposeFlag(product, 1 - side));
  }
  return patch.op("Gemm", {product.input(1), product.input(0), bias}, std::move(attributes));
}

bool absorbResultTranspose(const Node& node, Patch& patch) {
  const Node* product = soleProducer(node.input(0), "MatMul");
  if (!product) product = soleProducer(node.input(0), "Gemm");
  if (!product || !swapsMatrixAxes(&node)) return false;
  if (fitsGemm(*product, patch)) return patch.replace(node.output(), swappedGemm(patch, *product));
  const auto isFree = [](const Value* operand) { return operand->constant() || soleProducer(operand, "Transpose"); };
  if (!std::ranges::all_of(product->inputs(), isFree)) return false;
  Value* left = freelySwapped(patch, product->input(1));
  Value* right = freelySwapped(patch, product->input(0));
  return left && right && patch.replace(node.output(), patch.rebuild(*product, {left, right})->output());
}

constexpr std::array kTransposeRules{
    Rule{"transpose-chain", Exactness::Exact, "Two Transposes in a row are one, or none", "Transpose",
         composeTransposes},
    Rule{"transpose-unit-axes", Exactness::Exact, "A Transpose that moves only axes of size 1 is a reshape",
         "Transpose", transposeAsReshape},
    Rule{"transpose-into-gemm", Exactness::Rounding, "A transposed operand of a product of matrices is a flag of Gemm",
         "MatMul Gemm", absorbOperandTransposes},
    Rule{"transpose-of-product", Exactness::Rounding,
         "Transpose(a b) = Transpose(b) Transpose(a), where flags, constants or other Transposes absorb both",
         "Transpose", absorbResultTranspose},
};

}  // namespace
}  // namespace onnx

constinit const Pass kTransposesPass{.name = "transposes",
                                     .summary = "Merges Transposes with each other and with matrix products",
                                     .rules = onnx::kTransposeRules,
                                     .dialect = "onnx"};

}  // namespace netlathe
