// Merges Transposes with each other, with reshapes and with matrix products.

#include <algorithm>
#include <array>
#include <utility>

#include "passes/element_order.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "passes/permutation.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

bool composeTransposes(const Node& node, Patch& patch) { return composeTranspositions(node, patch, transpose); }

bool transposeAsReshape(const Node& node, Patch& patch) {
  const Dims* from = node.input(0)->shape();
  const auto permutation = from ? permutationOf(&node) : std::nullopt;
  if (!permutation || reordersElements(*from, *permutation)) return false;
  return patch.replace(node.output(), reshape(patch, node.input(0), permuted(*from, *permutation)));
}

/// Reshapes and Transposes in a row, with at least one Transpose.
struct LayoutChain {
  Value* source;
  ElementOrder order;
  /// What goes when the last node does.
  size_t nodes;
  size_t transposes;
};

/// The chains of several nodes that end in `last`, the longest first.
std::vector<LayoutChain> layoutChainsTo(const Node& last) {
  constexpr size_t kLongestLayoutChain = 6;
  std::vector<const Node*> links;
  for (const Node* link = &last; link && links.size() < kLongestLayoutChain; link = link->input(0)->producer()) {
    if (!(link->has(kReshapes) || link->is("Transpose")) || !link->input(0)->shape() || !link->output()->shape()) break;
    links.push_back(link);
  }
  std::vector<LayoutChain> chains;
  for (; links.size() > 1; links.pop_back()) {
    if (std::ranges::all_of(links, [](const Node* link) { return link->has(kReshapes); })) break;
    Value* source = links.back()->input(0);
    LayoutChain chain{source, ElementOrder(*source->shape()), 0, 0};
    const auto follow = [&](const Node* link) {
      const bool transposes = link->is("Transpose");
      const bool stays = link != &last && (!link->output()->hasOneUse() || link->graph() != last.graph());
      chain.nodes = stays ? 0 : chain.nodes + 1;
      chain.transposes = stays ? 0 : chain.transposes + size_t{transposes};
      const auto permutation = permutationOf(link);
      return !transposes || (permutation && chain.order.follow({*link->input(0)->shape(), *permutation}));
    };
    if (std::all_of(links.rbegin(), links.rend(), follow)) chains.push_back(std::move(chain));
  }
  return chains;
}

/// `x` under the sizes of the result of `last`.
Value* reshapeAsResult(Patch& patch, Value* x, const Node& last) {
  const Dims& to = *last.output()->shape();
  if (Value* reshaped = reshape(patch, x, to); reshaped || !x) return reshaped;
  const auto target = reshapeTarget(x->shape(), to, sizesProvedNonzero(last));
  return target ? patch.op("Reshape", {x, patch.ints(*target)}) : nullptr;
}

Value* shortenedChain(Patch& patch, const LayoutChain& chain, const Node& last) {
  const Transposition simplest = chain.order.simplest();
  if (simplest.sizes.empty()) return reshapeAsResult(patch, chain.source, last);
  if (chain.transposes == 0) return nullptr;
  const Dims& from = *chain.source->shape();
  const Dims& to = *last.output()->shape();
  std::optional<Transposition> direct = chain.order.from(from);
  if (const auto units = direct ? unitAxisMove(permuted(from, direct->permutation), to) : std::nullopt) {
    direct->permutation = composed(direct->permutation, *units);
  }
  // Runtimes limit the rank of a Transpose on accelerators.
  constexpr size_t kPortableRank = 6;
  const size_t highestRank = std::max({kPortableRank, from.size(), to.size()});
  for (const auto& form :
       {direct, chain.order.to(to), std::optional(simplest), std::optional(chain.order.overFactors())}) {
    if (!form || form->sizes.size() > highestRank) continue;
    const size_t nodes = 1 + size_t{form->sizes != from} + size_t{permuted(form->sizes, form->permutation) != to};
    if (nodes > chain.nodes || (nodes == chain.nodes && chain.transposes == 1)) continue;
    Value* moved = transpose(patch, reshape(patch, chain.source, form->sizes), form->permutation);
    if (Value* result = reshapeAsResult(patch, moved, last)) return result;
  }
  return nullptr;
}

bool shortenLayoutChain(const Node& node, Patch& patch) {
  for (const LayoutChain& chain : layoutChainsTo(node)) {
    if (Value* result = shortenedChain(patch, chain, node)) return patch.replace(node.output(), result);
  }
  return false;
}

Value* asBlockMove(Patch& patch, const LayoutChain& chain, const Dims& to) {
  const Dims& from = *chain.source->shape();
  if (chain.nodes < 2 || from.size() != 4 || from[0] != to[0] || !from[1].isNumber() || !to[1].isNumber())
    return nullptr;
  const bool toSpace = from[1].number() > to[1].number();
  const Dims& deep = toSpace ? from : to;
  const Dims& wide = toSpace ? to : from;
  const Dim block = deep[2] == 0 ? Dim(0) : floorDivide(wide[2], deep[2]);
  if (!block.isNumber() || block.number() < 2 || wide[1] * block * block != deep[1] || deep[2] * block != wide[2] ||
      deep[3] * block != wide[3]) {
    return nullptr;
  }
  const auto isOrder = [&](const Transposition& step) {
    ElementOrder order(from);
    return order.follow(step) && order.isProvedSame(chain.order);
  };
  const Attributes attributes{{"blocksize", block.number()}};
  if (!toSpace) {
    const bool fits = isOrder({{from[0], from[1], to[2], block, to[3], block}, {0, 3, 5, 1, 2, 4}});
    return fits ? patch.op("SpaceToDepth", {chain.source}, attributes) : nullptr;
  }
  if (isOrder({{from[0], block, block, to[1], from[2], from[3]}, {0, 3, 4, 1, 5, 2}})) {
    return patch.op("DepthToSpace", {chain.source}, attributes);
  }
  if (patch.versionOf("DepthToSpace") < 11 ||
      !isOrder({{from[0], to[1], block, block, from[2], from[3]}, {0, 1, 4, 2, 5, 3}})) {
    return nullptr;
  }
  return patch.op("DepthToSpace", {chain.source}, withAttribute(attributes, "mode", std::string("CRD")));
}

bool fuseBlockMove(const Node& node, Patch& patch) {
  const ElementType type = node.output()->element();
  if (node.output()->rank() != 4 || (type != ElementType::Float32 && type != ElementType::Float64)) return false;
  for (const LayoutChain& chain : layoutChainsTo(node)) {
    if (Value* result = asBlockMove(patch, chain, *node.output()->shape())) return patch.replace(node.output(), result);
  }
  return false;
}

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
    Rule{"depth-to-space", Exactness::Exact,
         "Reshapes and Transposes that move square blocks between channels and space are DepthToSpace or SpaceToDepth",
         "Reshape", fuseBlockMove},
    Rule{"layout-chain", Exactness::Exact,
         "Reshapes and Transposes in a row become the fewest that give the same order of elements",
         "Transpose Reshape Flatten Squeeze Unsqueeze", shortenLayoutChain},
    Rule{"transpose-into-gemm", Exactness::Rounding, "A transposed operand of a product of matrices is a flag of Gemm",
         "MatMul Gemm", absorbOperandTransposes},
    Rule{"transpose-of-product", Exactness::Rounding,
         "Transpose(a b) = Transpose(b) Transpose(a), where flags, constants or other Transposes absorb both",
         "Transpose", absorbResultTranspose},
};

}  // namespace
}  // namespace onnx

constinit const Pass kTransposesPass{.name = "transposes",
                                     .summary = "Merges Transposes with each other, with reshapes and with products",
                                     .rules = onnx::kTransposeRules,
                                     .dialect = "onnx"};

}  // namespace netlathe
