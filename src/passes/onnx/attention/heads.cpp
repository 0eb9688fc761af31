#include "passes/onnx/attention/heads.h"

#include <algorithm>
#include <cmath>

#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"
#include "passes/onnx/shapes/size_builder.h"
#include "passes/permutation.h"

namespace netlathe::onnx {
namespace {

/// A model in half precision may convert its caches as it takes and returns them.
bool isReturned(const Value* value) {
  const auto convertsForCaller = [](const Use& use) { return use.node->is("Cast") && use.node->output()->isOutput(); };
  return value && (value->isOutput() || std::ranges::any_of(value->uses(), convertsForCaller));
}

bool differOnlyInHeads(const Value* a, const Value* b) {
  if (headSize(a, kHeadAxis) == 0 || headSize(b, kHeadAxis) == 0) return false;
  Dims sizes = *a->shape();
  sizes[kHeadAxis] = (*b->shape())[kHeadAxis];
  return sizes == *b->shape();
}

bool gathersEachInTurn(const Node& gather, int64_t count) {
  const auto indices = axisOf(gather, 0) == kHeadAxis ? gather.input(1)->ints() : std::nullopt;
  if (!indices || std::ssize(*indices) % count != 0) return false;
  const int64_t copies = std::ssize(*indices) / count;
  int64_t position = 0;
  return std::ranges::all_of(*indices, [&](int64_t index) { return index == position++ / copies; });
}

/// The heads of which `spread` has several copies on a new axis, if merging the two axes gives the sizes `merged`.
Value* spreadHeads(Value* spread, const Dims& merged, Values& steps) {
  const Node* node = spread->producer();
  Value* widened = node && node->isAnyOf("Expand Tile") ? node->input(0) : nullptr;
  const Node* widen = widened ? widened->producer() : nullptr;
  // One head of one sequence gets its new axis from the broadcast itself.
  const bool isAlone = widened && headSize(widened, kBatchAxis) == 1 && headSize(widened, kHeadAxis) == 1;
  Value* heads = isAlone ? widened : widen && widen->has(kReshapes) ? widen->input(0) : nullptr;
  const int64_t count = heads ? headSize(heads, kHeadAxis) : 0;
  const int64_t total = merged[kHeadAxis].asNumber().value_or(0);
  if (count == 0 || total % count != 0) return nullptr;
  Dims sizes = *heads->shape();
  sizes.insert(sizes.begin() + kHeadAxis + 1, 1);
  if (!isAlone && widened->type.shape != sizes) return nullptr;
  sizes = *heads->shape();
  sizes[kHeadAxis] = total;
  const Dim length = sizes[kPositionAxis];
  // torch.export expands the keys of every layer to the length of the first, which their values are proved to have.
  if (heads->producedBy("Concat") && isReturned(heads) && !length.isNumber())
    sizes[kPositionAxis] = merged[kPositionAxis];
  if (sizes != merged) return nullptr;
  sizes[kPositionAxis] = broadcast(length, merged[kPositionAxis]);
  sizes[kHeadAxis] = total / count;
  sizes.insert(sizes.begin() + kHeadAxis, count);
  if (spread->type.shape != sizes) return nullptr;
  steps.push_back(spread);
  if (!isAlone) steps.push_back(widened);
  return heads;
}

/// The value each of whose heads `copies` holds several times in a row. `steps` gets the values between the two.
Value* repeatedHeads(const Value* copies, Values& steps) {
  const Node* node = copies->producer();
  Value* source = node && copies->rank() == kHeadsRank ? node->input(0) : nullptr;
  if (source && node->has(kReshapes)) return spreadHeads(source, *copies->shape(), steps);
  if (!source || !node->isAnyOf("Gather Expand Tile") || !differOnlyInHeads(source, copies)) return nullptr;
  const int64_t count = headSize(source, kHeadAxis);
  return (node->is("Gather") ? gathersEachInTurn(*node, count) : count == 1) ? source : nullptr;
}

/// The value whose last two axes `swapped` swaps. torch.export does that at rank 3, where it also merges any copies.
Value* transposedHeads(const Value* swapped, Values& steps) {
  const Node* node = swapped->producer();
  if (permutationOf(node) == Ints{0, 1, 3, 2}) return node->input(0);
  const Node* inner =
      node && node->is("Reshape") && swapped->rank() == kHeadsRank ? node->input(0)->producer() : nullptr;
  const Node* merge = permutationOf(inner) == Ints{0, 2, 1} ? inner->input(0)->producedBy("Reshape") : nullptr;
  if (!merge || !merge->output()->shape()) return nullptr;
  const Dims sizes = permuted(*swapped->shape(), {0, 1, 3, 2});
  if (!std::ranges::equal(std::span(sizes).last(2), std::span(*merge->output()->shape()).last(2))) return nullptr;
  Value* source = merge->input(0)->type.shape == sizes ? merge->input(0) : spreadHeads(merge->input(0), sizes, steps);
  if (source) steps.insert(steps.end(), {inner->output(), merge->output()});
  return source;
}

/// Whether `folded` is a reshape of `heads` that only moves groups of heads into the rows.
bool holdsGroupsAsRows(const Value* folded, const Value* heads) {
  const int64_t fewer = headSize(folded, kHeadAxis);
  const int64_t all = headSize(heads, kHeadAxis);
  if (fewer == 0 || all <= fewer || all % fewer != 0) return false;
  const Dims& sizes = *heads->shape();
  return *folded->shape() == Dims{sizes[kBatchAxis], fewer, sizes[kPositionAxis] * (all / fewer), sizes[kWidthAxis]};
}

void traceSharedOperand(HeadProduct& product, bool isScaled) {
  constexpr size_t kMostSteps = 8;
  while (product.steps.size() < kMostSteps) {
    Value* value = product.shared;
    Values between;
    Value* source = isScaled ? withoutFactor(value, product.scale) : nullptr;
    if (!source) {
      source = transposedHeads(value, between);
      product.isTransposed = product.isTransposed != (source != nullptr);
    }
    if (!source) source = repeatedHeads(value, between);
    if (!source) return;
    product.steps.push_back(value);
    product.steps.insert(product.steps.end(), between.begin(), between.end());
    product.shared = source;
  }
}

bool isAttention(const Node& node) { return !node.isOpaque() && node.op().type.ends_with("Attention"); }

bool appendsToCache(const Use& use) {
  const Node& node = *use.node;
  const bool appends =
      node.is("Concat") && use.index == 0 && std::abs(node.intAttribute("axis", 0)) == int64_t{kPositionAxis};
  return (appends || isAttention(node)) && std::ranges::any_of(node.outputs(), isReturned);
}

bool extendsCache(const Use& use) {
  return use.node->is("Cast") ? std::ranges::any_of(use.node->output()->uses(), appendsToCache) : appendsToCache(use);
}

bool takesCache(const Value* input) {
  return input->rank() == kHeadsRank && isFloat(input->element()) && std::ranges::any_of(input->uses(), extendsCache);
}

/// Whether it is the result of a Softmax, perhaps guarded, converted or reshaped.
bool holdsWeights(const Value* value) {
  constexpr int kMostSteps = 4;
  const Node* node = value->producer();
  for (int step = 0; step < kMostSteps && node && (node->has(kReshapes) || node->isAnyOf("Cast Where")); ++step) {
    node = node->input(node->is("Where") ? 2 : 0)->producer();
  }
  return node && node->is("Softmax");
}

/// Whether attention weights are multiplied with `value`, perhaps after a few moves.
bool isAttendedTo(const Value* value, int movesLeft) {
  return std::ranges::any_of(value->uses(), [movesLeft](const Use& use) {
    const Node& node = *use.node;
    if (node.isReturn()) return false;
    if (node.is("MatMul")) return use.index == 1 && holdsWeights(node.input(0));
    if (isAttention(node)) return use.index == 2;
    return movesLeft > 0 && use.index == 0 && copiesElements(node) && node.output()->uses().size() <= 2 &&
           isAttendedTo(node.output(), movesLeft - 1);
  });
}

/// The walk may not have reached an output yet, so its declaration tells whether it has heads.
bool startsCache(const Graph& graph) {
  constexpr int kMostMoves = 3;
  for (size_t index = 0; index < std::min(graph.outputs().size(), graph.outputDeclarations.size()); ++index) {
    const auto& type = graph.outputDeclarations[index].type;
    const Value* output = graph.outputs()[index];
    const bool hasHeads = type && type->shape && type->shape->size() == kHeadsRank;
    if (hasHeads && output && output->producer() && isAttendedTo(output, kMostMoves)) return true;
  }
  return false;
}

struct DecoderVerdict {
  std::optional<bool> isDecoder;
};

}  // namespace

int64_t headSize(const Value* x, size_t axis) {
  const int64_t size = x->rank() == kHeadsRank ? (*x->shape())[axis].asNumber().value_or(0) : 0;
  return size > 0 && size <= INT16_MAX ? size : 0;
}

Value* withoutFactor(const Value* value, double& scale) {
  const Node* node = value->producer();
  if (!node || !node->isAnyOf("Mul Div")) return nullptr;
  const size_t side = node->is("Mul") && node->input(0)->constant() ? 1 : 0;
  const auto factor = numberBeside(node->input(1 - side), node->input(side));
  if (!factor || !std::isnormal(*factor)) return nullptr;
  scale *= node->is("Mul") ? *factor : 1 / *factor;
  return node->input(side);
}

std::optional<HeadProduct> matchHeadProduct(Value* product, bool isScaled) {
  const Node* node = product->producer();
  const bool isFolded = node && node->is("Reshape");
  if (isFolded) node = soleProducer(node->input(0), "MatMul");
  if (!node || !node->is("MatMul") || !isFloat(product->element())) return std::nullopt;
  HeadProduct match{node->input(0), node->input(1)};
  if (isFolded) {
    const Node* fold = soleProducer(match.rows, "Reshape");
    if (!fold || !holdsGroupsAsRows(match.rows, fold->input(0)) || !holdsGroupsAsRows(node->output(), product)) {
      return std::nullopt;
    }
    match.rows = fold->input(0);
  }
  const int64_t heads = headSize(match.rows, kHeadAxis);
  if (heads == 0 || headSize(product, kHeadAxis) != heads) return std::nullopt;
  if (Value* unscaled = isScaled ? withoutFactor(match.rows, match.scale) : nullptr) match.rows = unscaled;
  traceSharedOperand(match, isScaled);
  const int64_t sharedHeads = headSize(match.shared, kHeadAxis);
  if (sharedHeads == 0 || heads % sharedHeads != 0) return std::nullopt;
  match.groups = heads / sharedHeads;
  match.isRepeated = headSize(node->input(1), kHeadAxis) != sharedHeads;
  return match;
}

Value* projectedRows(Value* value) {
  constexpr int kLongestChain = 12;
  for (int step = 0; step < kLongestChain && value->producer(); ++step) {
    const Node& node = *value->producer();
    if (node.isAnyOf("MatMul MatMulInteger")) return node.input(1)->constant() ? node.input(0) : nullptr;
    const bool isAffine = node.isAnyOf("Add Mul Div");
    const size_t side = isAffine && !node.is("Div") && node.input(0)->constant() ? 1 : 0;
    const bool passes = isAffine ? node.input(1 - side)->constant() || node.input(1 - side)->rank() == 0
                                 : node.has(kReshapes) || node.isAnyOf("Transpose Split Cast") || isRotation(&node);
    if (!passes) return nullptr;
    value = node.input(side);
  }
  return nullptr;
}

bool isRotation(const Node* node) {
  return node && !node->isOpaque() && node->op().type == "RotaryEmbedding" && node->input(0);
}

Value* joinedHeads(Patch& patch, Value* heads) {
  if (!heads || heads->rank() != kHeadsRank) return nullptr;
  const int64_t count = headSize(heads, kHeadAxis);
  if (const Node* node = heads->producer();
      isRotation(node) && heads->hasOneUse() && node->input(0)->rank() == kHeadsRank) {
    Values operands = node->inputList();
    operands[0] = joinedHeads(patch, operands[0]);
    return patch.rebuild(*node, std::move(operands), withAttribute(node->attributes, "num_heads", count))->output();
  }
  const int64_t width = count * headSize(heads, kWidthAxis);
  return patch.op("Reshape", {transpose(patch, heads, {0, 2, 1, 3}), patch.ints({0, 0, width})});
}

Value* splitHeads(Patch& patch, Value* joined, int64_t heads, int64_t width) {
  return transpose(patch, patch.op("Reshape", {joined, patch.ints({0, 0, heads, width})}), {0, 2, 1, 3});
}

bool joinsFreely(const Value* heads) {
  if (isRotation(heads->producer())) heads = heads->producer()->input(0);
  return heads && heads->rank() == kHeadsRank &&
         (heads->producedBy("Transpose") || !reordersElements(*heads->shape(), {0, 2, 1, 3}));
}

bool readSizesFrom(Patch& patch, const Values& values, const Values& sources) {
  SizeBuilder sizes(patch, true);
  for (Value* source : sources) sizes.addSource(source);
  bool isComplete = true;
  for (const Value* value : values) {
    for (const auto& [reader, index] : value->uses()) {
      if (!reader->is("Shape")) continue;
      // The walk may not have reached the reader, so its result has no facts.
      const Value* asRead = patch.rebuild(*reader, reader->inputList())->output();
      const bool isReachable =
          asRead->contents && !asRead->contents->empty() && reader->graph()->isWithin(patch.graph());
      Value* rebuilt = isReachable ? sizes.build(*asRead->contents, false) : nullptr;
      isComplete = rebuilt && patch.replace(reader->output(), rebuilt) && isComplete;
    }
  }
  return isComplete;
}

bool isDecoder(const Patch& patch) {
  std::optional<bool>& verdict = patch.remembered<DecoderVerdict>().isDecoder;
  if (!verdict) {
    const Graph& graph = *patch.model().mainGraph();
    verdict = std::ranges::any_of(graph.inputs(), takesCache) || startsCache(graph);
  }
  return *verdict;
}

bool isTakenAsNonzero(const Patch& patch, Dim size) {
  return provablyAtMost(1, size) || (!size.isNumber() && !size.dependsOnData() && isDecoder(patch));
}

bool staysWithin(const Patch& patch, Dim size, Dim wider) {
  return size == wider || (!size.isNumber() && broadcast(size, wider) == wider && isDecoder(patch));
}

}  // namespace netlathe::onnx
