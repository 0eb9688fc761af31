#pragma once

// Moving nodes between a graph and the graphs that its nodes hold or call.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "ir/clone.h"
#include "rewrite/rewriter.h"

namespace netlathe::onnx {

/// The element of a value that has one, if inference knows it.
std::optional<int64_t> soleNumber(const Value* value);
/// The value that `value` is a copy of through Identity nodes, or else itself.
Value* behindCopies(Value* value);

/// An If whose branches fit it.
bool isSoundIf(const Node& node);
inline Graph* branchOf(const Node& node, bool condition) {
  return node.graphAttribute(condition ? "then_branch" : "else_branch");
}

/// Copies what is in `from` to the end of `to`, and returns the copies, sorted.
Nodes copyInto(Cloner& cloner, Graph* from, Graph* to);
/// Has the patch adopt a copy of `body` that reads `arguments` for its inputs. Returns what stands for its outputs.
/// For a call, `owner` also gives the attributes that the body refers to.
Values inlineBody(Patch& patch, const Node& owner, Graph* body, std::span<Value* const> arguments);

// The rest change the model at once, for a pass's `run`.

/// The wanted nodes that hold graphs and have no ordering edges: inner ones first, and those of one graph together.
Nodes restructurableNodes(const Model& model, bool (*isWanted)(const Node&));

/// A boolean constant of one element.
Value* addTruth(Model& model, Graph* graph, bool truth, const Ints& sizes);

/// Erases `node`, and adds one like it, which takes over its subgraphs and the given results.
Node* reissue(Model& model, Node* node, Values inputs, Values results, Attributes attributes);

/// Whether it is pure and reads nothing of its own graph but constants, so that it could stand before the owner.
bool readsOnlyOuterValues(const Node& node);
/// Moves such a node before the owner of its graph.
Node* moveOut(Model& model, Node* node);

/// Makes every reader of `from` read `to`, which is from a graph around it. An output stays, as an Identity of `to`.
void redirectUses(Model& model, Value* from, Value* to);

/// Removes the outputs whose places are marked.
void removeOutputs(Model& model, Graph* graph, const std::vector<bool>& marked);

/// The items whose places are not marked. `marked[first]` is that of item 0, and items beyond the marks stay.
template <typename Items>
auto unmarked(const Items& items, const std::vector<bool>& marked, size_t first = 0) {
  std::vector<typename Items::value_type> rest;
  for (size_t index = 0; index < items.size(); ++index) {
    if (first + index >= marked.size() || !marked[first + index]) rest.push_back(items[index]);
  }
  return rest;
}

}  // namespace netlathe::onnx
