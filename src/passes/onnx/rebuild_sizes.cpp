// Exporters read each size where it is needed, as a scalar, and then assemble vectors. This pass writes all of a
// graph's size computations anew, from as few Shape nodes as it can, and keeps the new ones if they are fewer.

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <utility>

#include "ir/traversal.h"
#include "passes/onnx/build.h"
#include "passes/passes.h"
#include "rewrite/effects.h"
#include "rewrite/rewriter.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr std::array kRebuildSizeRules{
    Rule{"cheaper-sizes", Exactness::Exact,
         "Computed sizes are read from the earliest tensors that have them, if that takes fewer nodes"},
};

bool holdsSizes(const Value* value) {
  return value && value->contents && !value->contents->empty() && value->element() == ElementType::Int64 &&
         value->rank() <= 1;
}

bool computesSizes(const Node& node) {
  return node.outputs().size() == 1 && holdsSizes(node.output()) && node.subgraphs().empty() && isPure(node);
}

/// Builds each scalar or vector of sizes once.
class SizeBuilder {
 public:
  explicit SizeBuilder(Patch& patch) : patch_(patch) {}

  /// Only tensors that are inputs, or are measured already, are read: a new reader could block a fusion.
  void addSource(Value* tensor) {
    if (!tensor->shape()) return;
    for (size_t axis = 0; axis < tensor->shape()->size(); ++axis) {
      const Dim size = (*tensor->shape())[axis];
      if (!size.isNumber()) places_.try_emplace(size.hash(), Place{tensor, axis});
    }
  }

  /// Offers a value that was computed in some other way.
  void remember(Value* value) { built_.try_emplace(keyOf(*value->contents, value->rank() == 0), value); }

  /// Null if a size is neither a number nor at hand.
  Value* build(std::span<const Dim> sizes, bool asScalar) {
    Key key = keyOf(sizes, asScalar);
    if (const auto known = built_.find(key); known != built_.end()) return known->second;
    Value* made = asScalar ? buildScalar(sizes[0]) : buildVector(sizes);
    if (made) built_.emplace(std::move(key), made);
    return made;
  }

 private:
  struct Place {
    Value* tensor;
    size_t axis;
  };
  using Key = std::vector<std::pair<bool, uint64_t>>;

  static Key keyOf(std::span<const Dim> sizes, bool isScalar) {
    Key key{{isScalar, 0}};
    for (const Dim size : sizes)
      key.emplace_back(size.isNumber(), size.isNumber() ? static_cast<uint64_t>(size.number()) : size.hash());
    return key;
  }

  Value* find(Dim size, bool asScalar) const {
    const auto known = built_.find(keyOf({&size, 1}, asScalar));
    return known == built_.end() ? nullptr : known->second;
  }

  const Place* placeOf(Dim size) const {
    const auto place = size.isNumber() ? places_.end() : places_.find(size.hash());
    return place == places_.end() ? nullptr : &place->second;
  }

  Value* shapeOf(Value* tensor) {
    Value*& shape = built_[keyOf(*tensor->shape(), false)];
    if (!shape) shape = patch_.op("Shape", {tensor});
    return shape;
  }

  Value* buildScalar(Dim size) {
    if (size.isNumber()) return patch_.constant(Array::fromInts(ElementType::Int64, {}, Ints{size.number()}));
    const Place* place = placeOf(size);
    if (patch_.versionOf("Shape") >= 15 || !place)
      return place || find(size, false) ? squeeze(patch_, build({&size, 1}, false), {0}) : nullptr;
    return patch_.op("Gather", {shapeOf(place->tensor), buildScalar(static_cast<int64_t>(place->axis))});
  }

  /// All of `sizes` from the shape of one tensor, if it has them.
  Value* pickFromOneShape(std::span<const Dim> sizes) {
    const Place* place = placeOf(*std::ranges::find_if_not(sizes, &Dim::isNumber));
    if (!place) return nullptr;
    const Dims& shape = *place->tensor->shape();
    if (std::ranges::equal(sizes, shape)) return shapeOf(place->tensor);
    if (const auto run = std::ranges::search(shape, sizes); !run.empty() && patch_.versionOf("Shape") >= 15) {
      return patch_.op("Shape", {place->tensor},
                       {{"start", int64_t{run.begin() - shape.begin()}}, {"end", int64_t{run.end() - shape.begin()}}});
    }
    Ints axes;
    for (const Dim size : sizes) {
      const auto axis = std::ranges::find(shape, size);
      if (axis == shape.end()) return nullptr;
      axes.push_back(axis - shape.begin());
    }
    return patch_.op("Gather", {shapeOf(place->tensor), patch_.ints(axes)});
  }

  Value* buildVector(std::span<const Dim> sizes) {
    if (const auto numbers = toNumbers(sizes)) return patch_.ints(*numbers);
    if (Value* picked = pickFromOneShape(sizes)) return picked;
    if (sizes.size() == 1) return unsqueeze(patch_, find(sizes[0], true), {0});
    Values parts;
    for (std::span<const Dim> rest = sizes; !rest.empty();) {
      const size_t length = nextPartLength(rest, sizes.size() - 1);
      parts.push_back(build(rest.first(length), false));
      if (!parts.back()) return nullptr;
      rest = rest.subspan(length);
    }
    return concat(patch_, std::move(parts), 0);
  }

  /// A run of numbers, or the longest run that exists already, or one size.
  size_t nextPartLength(std::span<const Dim> rest, size_t longest) const {
    if (rest[0].isNumber()) return static_cast<size_t>(std::ranges::find_if_not(rest, &Dim::isNumber) - rest.begin());
    size_t length = std::min(rest.size(), longest);
    while (length > 1 && !built_.contains(keyOf(rest.first(length), false))) --length;
    return length;
  }

  Patch& patch_;
  std::unordered_map<uint64_t, Place> places_;
  std::map<Key, Value*> built_;
};

void rebuildSizesIn(Rewriter& rewriter, Graph* graph) {
  const Nodes nodes = graph->nodes();
  const auto isSizeNode = [graph](const Node* node) { return node->graph() == graph && computesSizes(*node); };
  if (std::ranges::count_if(nodes, isSizeNode) < 2) return;
  Patch patch = rewriter.startPatch(graph);
  SizeBuilder builder(patch);
  for (Value* input : graph->inputs()) builder.addSource(input);
  std::unordered_map<const Value*, Value*> successors;
  for (const Node* node : nodes) {
    if (!isSizeNode(node)) continue;
    Value* result = node->output();
    // A vector of sizes is not itself measured anew, as it may be about to go.
    if (node->is("Shape") && !holdsSizes(node->input(0))) builder.addSource(node->input(0));
    Value* successor = builder.build(*result->contents, result->rank() == 0);
    if (!successor) {
      Values operands = node->inputList();
      for (Value*& operand : operands) operand = successors.contains(operand) ? successors[operand] : operand;
      successor = patch.rebuild(*node, std::move(operands))->output();
      successor->type = result->type;
      successor->contents = result->contents;
      builder.remember(successor);
    }
    successors[result] = successor;
    if (!std::ranges::all_of(result->uses(), isSizeNode, &Use::node)) patch.replace(result, successor);
  }
  patch.requireFewerNodes();
  patch.allowMoreData();
  rewriter.commit(kRebuildSizeRules[0], patch);
}

void rebuildSizes(Rewriter& rewriter) {
  for (Graph* graph : graphsWithin(rewriter.model().mainGraph())) {
    const bool isOpaque = graph->owner() && graph->owner()->isOpaque();
    if (!isOpaque && rewriter.mayApply(kRebuildSizeRules[0]) && !sortNodes(rewriter.model(), graph))
      rebuildSizesIn(rewriter, graph);
  }
}

}  // namespace
}  // namespace onnx

constinit const Pass kRebuildSizesPass{.name = "rebuild-sizes",
                                       .summary = "Writes the remaining computations of sizes with fewer nodes",
                                       .rules = onnx::kRebuildSizeRules,
                                       .run = onnx::rebuildSizes,
                                       .dialect = "onnx"};

}  // namespace netlathe
