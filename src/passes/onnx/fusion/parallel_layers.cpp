#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "base/sort.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pieces.h"
#include "passes/passes.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr size_t kMaxBranches = 64;

/// A layer with stored weights, and the Add after it that is the bias of a MatMul.
struct Branch {
  const Node* layer;
  const Value* bias;
  Value* result;

  const Tensor& weight() const { return *layer->input(1)->constant(); }
  /// The axis of the weight that spans the result's channels.
  size_t axis() const { return layer->is("Conv") || layer->intAttribute("transB", 0) != 0 ? 0 : 1; }
  int64_t channels() const { return weight().dims[axis()]; }
  bool isBias(const Value* value) const {
    const Tensor* tensor = value->constant();
    return tensor && tensor->dims == Ints{channels()} && tensor->type == weight().type;
  }
};

std::optional<Branch> branchOf(const Node* layer) {
  if (!layer || !(layer->is("Conv") || layer->is("Gemm") || layer->is("MatMul"))) return std::nullopt;
  const Tensor* weight = layer->input(1)->constant();
  if (!weight || !isFloat(weight->type) || weight->count() == 0) return std::nullopt;
  if (layer->is("Conv") ? weight->dims.size() < 3 : weight->dims.size() != 2) return std::nullopt;
  Branch branch{layer, layer->input(2), layer->output()};
  if (branch.bias) return branch.isBias(branch.bias) ? std::optional(branch) : std::nullopt;
  if (!layer->is("MatMul") || !branch.result->hasOneUse()) return branch;
  const auto [user, index] = branch.result->uses()[0];
  const bool addsBias = user->is("Add") && user->graph() == layer->graph() && branch.isBias(user->input(1 - index));
  return addsBias ? Branch{layer, user->input(1 - index), user->output()} : branch;
}

/// Whether the two differ only in their numbers, and in how many channels they give.
bool areAlike(const Branch& a, const Branch& b) {
  const auto isShared = [&b](const Attribute& each) {
    const Attribute* other = b.layer->attribute(each.name);
    return other && sameAttributeValue(each.value, other->value);
  };
  if (&a.layer->op() != &b.layer->op() || a.layer->graph() != b.layer->graph() ||
      a.layer->attributes.size() != b.layer->attributes.size() || !std::ranges::all_of(a.layer->attributes, isShared)) {
    return false;
  }
  Ints dims = b.weight().dims;
  dims[b.axis()] = a.channels();
  return dims == a.weight().dims;
}

/// Layers that can be one.
struct Bundle {
  Value* input;
  std::vector<Branch> branches;
  /// The Concat of their results; without one, a Split parts them again.
  Value* joined = nullptr;
  int64_t groups = 1;
};

/// The value whose channels `part` holds, if it is number `index` of `count` equal and adjacent parts.
Value* slicedSource(const Patch& patch, const Value* part, int64_t index, int64_t count, int64_t channels) {
  const auto piece = pieceOf(part, patch);
  if (!piece || piece->axis != 1 || Dim(piece->start) != Dim(index) * channels) return nullptr;
  const auto total = staticSize(piece->source, 1);
  return total && Dim(*total) == Dim(count) * channels ? piece->source : nullptr;
}

/// The layers whose results one Concat joins along the channels, if `first` is the first of them.
std::optional<Bundle> joinedBundle(const Node& first) {
  const auto lead = branchOf(&first);
  const Node* join = lead && lead->result->hasOneUse() ? lead->result->uses()[0].node : nullptr;
  if (!join || !join->is("Concat") || join->graph() != first.graph() || join->input(0) != lead->result ||
      join->inputs().size() > kMaxBranches)
    return std::nullopt;
  const auto rank = first.output()->rank();
  if (!rank || axisOf(*join, 0) != (first.is("Conv") ? 1 : *rank - 1)) return std::nullopt;
  Bundle bundle{first.input(0), {}, join->output()};
  for (const Value* part : join->inputs()) {
    const Node* add = part->producedBy("Add");
    const auto branch = branchOf((add ? add->input(add->input(0)->constant() ? 1 : 0) : part)->producer());
    if (!branch || branch->result != part || !part->hasOneUse() || !areAlike(*lead, *branch)) return std::nullopt;
    bundle.branches.push_back(*branch);
  }
  return bundle;
}

bool readsWhole(const Branch& branch, const Value* input) {
  return branch.layer->input(0) == input && branch.layer->intAttribute("group", 1) == 1;
}

std::optional<Bundle> widerBundle(const Node& first, const Patch& /*patch*/) {
  const auto bundle = joinedBundle(first);
  const auto readsInput = [&first](const Branch& branch) { return readsWhole(branch, first.input(0)); };
  return bundle && std::ranges::all_of(bundle->branches, readsInput) ? bundle : std::nullopt;
}

std::optional<Bundle> groupedBundle(const Node& first, const Patch& patch) {
  auto bundle = joinedBundle(first);
  const int64_t groups = first.intAttribute("group", 1);
  if (!bundle || !first.is("Conv") || groups < 1 || groups > bundle->branches[0].channels()) return std::nullopt;
  const Branch& lead = bundle->branches[0];
  const auto count = static_cast<int64_t>(bundle->branches.size());
  const int64_t channels = lead.weight().dims[1] * groups;
  bundle->input = slicedSource(patch, first.input(0), 0, count, channels);
  bundle->groups = groups * count;
  int64_t index = 0;
  const auto readsItsPart = [&](const Branch& branch) {
    return branch.channels() == lead.channels() &&
           slicedSource(patch, branch.layer->input(0), index++, count, channels) == bundle->input;
  };
  return bundle->input && std::ranges::all_of(bundle->branches, readsItsPart) ? bundle : std::nullopt;
}

/// A runtime fuses the arithmetic after a Conv into it, and a Split between them would prevent that.
bool mayPrecedeSplit(const Branch& branch) {
  const auto onlyMoves = [](const Use& use) { return use.node->isReturn() || use.node->has(kMovesData); };
  return branch.result->isUsed() &&
         (!branch.layer->is("Conv") || std::ranges::all_of(branch.result->uses(), onlyMoves));
}

/// The like layers that read what `first` reads, if it is the oldest of them.
std::optional<Bundle> splitBundle(const Node& first, const Patch& /*patch*/) {
  Value* x = first.input(0);
  const auto lead = x->uses().size() > 1 && x->uses().size() <= kMaxBranches ? branchOf(&first) : std::nullopt;
  if (!lead || !x->rank() || x->rank() == 0) return std::nullopt;
  Bundle bundle{x, {}};
  for (const Use& use : x->uses()) {
    const auto branch = use.index == 0 ? branchOf(use.node) : std::nullopt;
    if (branch && readsWhole(*branch, x) && areAlike(*lead, *branch) && mayPrecedeSplit(*branch))
      bundle.branches.push_back(*branch);
  }
  sortStably(bundle.branches, {}, [](const Branch& each) { return each.layer->number(); });
  return bundle.branches.size() > 1 && bundle.branches[0].layer == &first ? std::optional(bundle) : std::nullopt;
}

Value* joinedWeights(Patch& patch, const std::vector<Branch>& branches) {
  std::vector<TensorRef> parts;
  for (const Branch& branch : branches) parts.push_back(branch.layer->input(1)->tensor);
  return patch.constant(concatenatedTensor(parts, branches[0].axis()), branches[0].layer->input(1)->name);
}

/// Null if none has a bias.
Value* joinedBiases(Patch& patch, const std::vector<Branch>& branches) {
  if (std::ranges::none_of(branches, &Branch::bias)) return nullptr;
  std::vector<TensorRef> parts;
  for (const Branch& branch : branches) {
    parts.push_back(branch.bias ? branch.bias->tensor
                                : uniformTensor(Array(branch.weight().type, {}), {branch.channels()}));
  }
  return patch.constant(concatenatedTensor(parts, 0));
}

void replaceBundle(Patch& patch, const Bundle& bundle, Value* weight, Value* bias) {
  const Node& first = *bundle.branches[0].layer;
  const bool addsBias = bias && first.is("MatMul");
  const Attributes attributes =
      bundle.groups > 1 ? withAttribute(first.attributes, "group", bundle.groups) : first.attributes;
  Value* all = patch.rebuild(first, {bundle.input, weight, addsBias ? nullptr : bias}, attributes)->output();
  if (addsBias) all = patch.op("Add", {all, bias});
  if (bundle.joined) {
    patch.replace(bundle.joined, all);
    return;
  }
  Ints sizes;
  for (const Branch& branch : bundle.branches) sizes.push_back(branch.channels());
  const Node* parts =
      split(patch, all, first.is("MatMul") ? static_cast<int64_t>(*bundle.input->rank()) - 1 : 1, sizes);
  for (size_t index = 0; index < sizes.size(); ++index)
    patch.replace(bundle.branches[index].result, parts->output(index));
}

/// Merges the bundle that starts with `first`, and with it all others that have the same weights.
bool mergeBundles(const Node* first, Patch& patch, std::optional<Bundle> (*bundleOf)(const Node&, const Patch&)) {
  const auto bundle = first && first->graph() == patch.graph() ? bundleOf(*first, patch) : std::nullopt;
  if (!bundle || first->input(1)->uses().size() > kMaxBranches) return false;
  Nodes readers;
  for (const Use& use : first->input(1)->uses()) readers.push_back(use.node);
  sortStably(readers, {}, &Node::number);
  const auto isTied = [](const Branch& a, const Branch& b) {
    return a.layer->input(1) == b.layer->input(1) && a.bias == b.bias && areAlike(a, b);
  };
  Value* weight = joinedWeights(patch, bundle->branches);
  Value* bias = joinedBiases(patch, bundle->branches);
  Values inputs;
  for (const Node* reader : readers) {
    const auto tied = branchOf(reader) ? bundleOf(*reader, patch) : std::nullopt;
    if (!tied || !std::ranges::equal(tied->branches, bundle->branches, isTied)) continue;
    replaceBundle(patch, *tied, weight, bias);
    inputs.push_back(tied->input);
  }
  patch.requireFewerNodes();
  // A new node cannot read a value that the same patch replaces.
  return std::ranges::find_first_of(patch.replacements(), inputs, {}, &Patch::Replacement::from) ==
         patch.replacements().end();
}

bool mergeIntoGroups(const Node& node, Patch& patch) {
  return mergeBundles(node.input(0)->producedBy("Conv"), patch, groupedBundle);
}

bool mergeJoined(const Node& node, Patch& patch) { return mergeBundles(&node, patch, widerBundle); }

bool mergeAndSplit(const Node& node, Patch& patch) { return mergeBundles(&node, patch, splitBundle); }

constexpr std::array kParallelLayerRules{
    Rule{"grouped-conv", Exactness::Rounding,
         "Convs of equal, adjacent ranges of channels, joined in order, are one grouped Conv", "Concat",
         mergeIntoGroups},
    Rule{"joined-layers", Exactness::Rounding,
         "Layers on one input whose results are joined are one layer with joined weights", "Conv Gemm MatMul",
         mergeJoined},
    Rule{"sibling-layers", Exactness::Rounding,
         "Layers on one input are one layer and a Split, where that leaves fewer nodes", "Conv Gemm MatMul",
         mergeAndSplit},
};

}  // namespace
}  // namespace onnx

constinit const Pass kParallelLayersPass{.name = "parallel-layers",
                                         .summary = "Merges convolutions and products that run side by side",
                                         .rules = onnx::kParallelLayerRules,
                                         .dialect = "onnx"};

}  // namespace netlathe
