// Shortens runs of reshapes and Transposes by the order in which they leave the elements.

#include <algorithm>
#include <array>
#include <utility>

#include "passes/element_order.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "passes/permutation.h"

namespace netlathe {
namespace onnx {
namespace {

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

/// The elements as `chain` leaves them, under the sizes `to`: by at most `mostNodes` nodes, if one is a Transpose.
Value* rebuiltChain(Patch& patch, const LayoutChain& chain, const Dims& to, const std::vector<bool>& nonzero,
                    size_t mostNodes) {
  const auto finish = [&](Value* x) -> Value* {
    if (Value* reshaped = reshape(patch, x, to); reshaped || !x) return reshaped;
    const auto target = reshapeTarget(x->shape(), to, nonzero);
    return target ? patch.op("Reshape", {x, patch.ints(*target)}) : nullptr;
  };
  const Transposition simplest = chain.order.simplest();
  if (simplest.sizes.empty()) return finish(chain.source);
  if (chain.transposes == 0) return nullptr;
  const Dims& from = *chain.source->shape();
  std::optional<Transposition> direct = chain.order.from(from);
  if (const auto units = direct ? unitAxisMove(permuted(from, direct->permutation), to) : std::nullopt) {
    direct->permutation = composed(direct->permutation, *units);
  }
  // Runtimes limit the rank of a Transpose on accelerators.
  constexpr size_t kPortableRank = 6;
  const size_t highestRank = std::max({kPortableRank, from.size(), to.size()});
  // A Transpose that comes last can still merge into the product that reads it.
  const std::array forms{chain.order.to(to), direct, std::optional(simplest), std::optional(chain.order.overFactors())};
  for (size_t nodes = 1; nodes <= mostNodes; ++nodes) {
    for (const auto& form : forms) {
      if (!form || form->sizes.size() > highestRank) continue;
      if (nodes != 1 + size_t{form->sizes != from} + size_t{permuted(form->sizes, form->permutation) != to}) continue;
      Value* moved = transpose(patch, reshape(patch, chain.source, form->sizes), form->permutation);
      if (Value* result = finish(moved)) return result;
    }
  }
  return nullptr;
}

bool shortenLayoutChain(const Node& node, Patch& patch) {
  for (const LayoutChain& chain : layoutChainsTo(node)) {
    const size_t mostNodes = chain.transposes > 1 ? chain.nodes : chain.nodes - 1;
    if (Value* result = rebuiltChain(patch, chain, *node.output()->shape(), sizesProvedNonzero(node), mostNodes)) {
      return patch.replace(node.output(), result);
    }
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

/// Whether `node` treats each row of its one operand alike, whatever the axes before the last.
bool worksOnRows(const Node& node) {
  if (node.has(kElementwise)) return true;
  return node.is("Softmax") && axisOf(node, node.version() < 13 ? 1 : -1) == *node.output()->rank() - 1;
}

Value* regroupedProduct(Patch& patch, const Node& matmul, const Dims& batch, int depth);

/// The matrices of `x` under the leading sizes `batch`, made in place of the reshape that they come from.
Value* regrouped(Patch& patch, Value* x, const Dims& batch, int depth) {
  constexpr size_t kMostRowOperators = 3;
  if (x->rank().value_or(0) < 2) return nullptr;
  Dims to = batch;
  to.insert(to.end(), x->shape()->end() - 2, x->shape()->end());
  Nodes between;
  for (; x->producer() && x->hasOneUse() && x->shape() && worksOnRows(*x->producer()); x = x->producer()->input(0)) {
    if (between.size() == kMostRowOperators) return nullptr;
    between.push_back(x->producer());
  }
  const Node* last = x->producer();
  if (!last) return nullptr;
  Value* result = depth > 0 && soleProducer(x, "MatMul") ? regroupedProduct(patch, *last, batch, depth - 1) : nullptr;
  if (last->has(kReshapes) || last->is("Transpose")) {
    for (const LayoutChain& chain : layoutChainsTo(*last)) {
      if (!result) result = rebuiltChain(patch, chain, to, {}, chain.nodes);
    }
  }
  if (!result && last->has(kReshapes)) result = reshape(patch, last->input(0), to);
  for (auto node = between.rbegin(); result && node != between.rend(); ++node) {
    Values operands = (*node)->inputList();
    operands[0] = result;
    Attributes attributes = (*node)->attributes;
    if ((*node)->is("Softmax")) attributes = withAttribute(attributes, "axis", int64_t{std::ssize(to)} - 1);
    result = patch.rebuild(**node, std::move(operands), std::move(attributes))->output();
  }
  return result;
}

Value* regroupedProduct(Patch& patch, const Node& matmul, const Dims& batch, int depth) {
  const Dims* from = matmul.output()->shape();
  const auto hasWholeBatch = [from](const Value* operand) {
    return operand->rank() == from->size() && std::equal(from->begin(), from->end() - 2, operand->shape()->begin());
  };
  if (!from || from->size() < 3 || !std::ranges::all_of(matmul.inputs(), hasWholeBatch) ||
      product(batch) != product(std::span(*from).first(from->size() - 2))) {
    return nullptr;
  }
  Value* left = regrouped(patch, matmul.input(0), batch, depth);
  Value* right = left ? regrouped(patch, matmul.input(1), batch, depth) : nullptr;
  return right ? patch.rebuild(matmul, {left, right})->output() : nullptr;
}

bool regroupProduct(const Node& node, Patch& patch) {
  const Node* matmul = soleProducer(node.input(0), "MatMul");
  const Dims* from = node.input(0)->shape();
  const Dims* to = node.output()->shape();
  if (!matmul || !from || !to || from->size() < 3 || to->size() < 3) return false;
  if (!std::equal(from->end() - 2, from->end(), to->end() - 2)) return false;
  patch.requireFewerNodes();
  // Attention without a mask is two products in a row.
  return patch.replace(node.output(), regroupedProduct(patch, *matmul, Dims(to->begin(), to->end() - 2), 1));
}

constexpr std::array kLayoutChainRules{
    Rule{"depth-to-space", Exactness::Exact,
         "Reshapes and Transposes that move square blocks between channels and space are DepthToSpace or SpaceToDepth",
         "Reshape", fuseBlockMove},
    Rule{"layout-chain", Exactness::Exact,
         "Reshapes and Transposes in a row become the fewest that give the same order of elements",
         "Transpose Reshape Flatten Squeeze Unsqueeze", shortenLayoutChain},
    Rule{"regroup-batches", Exactness::Rounding,
         "A batched MatMul takes its leading axes as they are before and after the reshapes around it",
         "Reshape Squeeze Unsqueeze", regroupProduct},
};

}  // namespace
}  // namespace onnx

constinit const Pass kLayoutChainsPass{.name = "layout-chains",
                                       .summary = "Shortens runs of reshapes and Transposes",
                                       .rules = onnx::kLayoutChainRules,
                                       .dialect = "onnx"};

}  // namespace netlathe
