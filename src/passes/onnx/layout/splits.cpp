// Cuts a value by one Split where several nodes did. It runs late, so that other rules see those nodes first.

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "base/sort.h"
#include "ir/traversal.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pieces.h"
#include "passes/passes.h"
#include "passes/permutation.h"
#include "rewrite/rewriter.h"

namespace netlathe {
namespace onnx {
namespace {

/// The nodes of the patch's graph whose first operand is `x`, oldest first.
Nodes readersOfData(const Value* x, const Patch& patch) {
  Nodes readers;
  for (const auto& [user, index] : x->uses()) {
    if (index == 0 && !user->isReturn() && user->graph() == patch.graph()) readers.push_back(user);
  }
  sortStably(readers, {}, &Node::number);
  return readers;
}

bool replaceByParts(Patch& patch, const Values& parts, const Node* cut) {
  if (!cut) return false;
  for (size_t index = 0; index < parts.size(); ++index) patch.replace(parts[index], cut->output(index));
  patch.requireFewerNodes();
  return true;
}

bool replaceBySplit(Patch& patch, Value* x, size_t axis, const Values& parts) {
  Ints sizes;
  for (const Value* part : parts) {
    const auto size = part ? staticSize(part, axis) : std::nullopt;
    if (!size) return false;
    sizes.push_back(*size);
  }
  return replaceByParts(patch, parts, split(patch, x, static_cast<int64_t>(axis), sizes));
}

bool splitForSlices(Value* x, Patch& patch) {
  std::vector<std::pair<Piece, Value*>> pieces;
  for (const Node* reader : readersOfData(x, patch)) {
    const auto piece = reader->outputs().size() == 1 ? pieceOf(reader->output(), patch) : std::nullopt;
    if (piece && staticSize(x, piece->axis) && piece->start < piece->end) pieces.emplace_back(*piece, reader->output());
  }
  sortStably(pieces, {}, [](const auto& each) { return each.first.start; });
  // By axis and position: the last of some pieces that tile the axis up to there.
  std::map<std::pair<size_t, int64_t>, std::pair<int64_t, Value*>> reached;
  for (const auto& [piece, value] : pieces) {
    if (piece.start != 0 && !reached.contains({piece.axis, piece.start})) continue;
    reached.try_emplace({piece.axis, piece.end}, piece.start, value);
    if (piece.end != kToTheEnd || piece.start == 0) continue;
    Values parts{value};
    for (int64_t position = piece.start; position != 0;) {
      std::tie(position, parts.emplace_back()) = reached.at({piece.axis, position});
    }
    std::ranges::reverse(parts);
    return replaceBySplit(patch, x, piece.axis, parts);
  }
  return false;
}

/// `x` with an axis merged into the next.
Value* mergedWithNextAxis(Patch& patch, Value* x, size_t axis) {
  if (axis + 1 >= x->rank().value_or(0)) return nullptr;
  Dims sizes = *x->shape();
  sizes[axis + 1] = sizes[axis] * sizes[axis + 1];
  sizes.erase(sizes.begin() + static_cast<std::ptrdiff_t>(axis));
  const Node* before = x->producer();
  Value* merged = before && before->has(kReshapes) ? reshape(patch, before->input(0), sizes) : nullptr;
  return merged ? merged : reshape(patch, x, sizes);
}

/// Where a Transpose makes `x`, merges an axis before it instead. `axis` becomes the merged axis of the result.
Value* mergedBeforeTranspose(Patch& patch, const Value* x, size_t& axis) {
  std::optional<Ints> permutation = permutationOf(x->producer());
  if (!permutation) return nullptr;
  const int64_t sourceAxis = (*permutation)[axis];
  Value* merged = mergedWithNextAxis(patch, x->producer()->input(0), static_cast<size_t>(sourceAxis));
  if (!merged) return nullptr;
  std::erase(*permutation, sourceAxis);
  for (int64_t& other : *permutation) other -= int64_t{other > sourceAxis};
  axis = static_cast<size_t>(std::ranges::find(*permutation, sourceAxis) - permutation->begin());
  return transpose(patch, merged, *permutation);
}

/// `parts` are the positions of an axis of `x`, each without that axis. Merged into another axis, it needs no Squeeze.
bool unstackBySplit(Patch& patch, Value* x, size_t axis, const Values& parts) {
  Dims sizes = *x->shape();
  sizes.erase(sizes.begin() + static_cast<std::ptrdiff_t>(axis));
  const auto fits = [&sizes](const Value* part) { return part && part->shape() && *part->shape() == sizes; };
  if (parts.size() < 2 || !std::ranges::all_of(parts, fits)) return false;
  const bool hasOtherReaders = x->uses().size() > (parts[0]->producedBy("Gather") ? parts.size() : 1);
  Value* merged = hasOtherReaders ? nullptr : mergedBeforeTranspose(patch, x, axis);
  if (!merged) merged = mergedWithNextAxis(patch, x, axis);
  if (!merged) return false;
  const Dim partSize = sizes[axis];
  if (partSize.isNumber()) return replaceBySplit(patch, merged, axis, parts);
  Attributes attributes{{"axis", static_cast<int64_t>(axis)}};
  if (patch.versionOf("Split") >= 18) {
    // ONNX Runtime refuses to count off parts of an empty axis.
    if (!provablyAtMost(1, partSize)) return false;
    attributes.push_back({"num_outputs", static_cast<int64_t>(parts.size())});
  }
  return replaceByParts(patch, parts, patch.node("Split", {merged}, parts.size(), std::move(attributes)));
}

bool splitForGathers(Value* x, Patch& patch) {
  std::map<size_t, Values> partsByAxis;
  for (const Node* reader : readersOfData(x, patch)) {
    const auto axis = reader->is("Gather") && reader->input(1)->rank() == 0 ? axisOf(*reader, 0) : std::nullopt;
    const auto size = axis ? staticSize(x, *axis) : std::nullopt;
    const auto index = size && std::cmp_less_equal(*size, x->uses().size()) ? gatheredIndices(*reader) : std::nullopt;
    if (!index) continue;
    Values& parts = partsByAxis[*axis];
    parts.resize(static_cast<size_t>(*size));
    parts[static_cast<size_t>(index->front())] = reader->output();
  }
  return std::ranges::any_of(partsByAxis,
                             [&](const auto& each) { return unstackBySplit(patch, x, each.first, each.second); });
}

const Node* onlyReaderOf(const Value* value) {
  if (!value || !value->hasOneUse()) return nullptr;
  const auto [user, index] = value->uses()[0];
  return index == 0 && !user->isReturn() && user->graph() == value->graph() ? user : nullptr;
}

bool absorbSqueezes(const Node& cut, size_t axis, Patch& patch) {
  Values parts;
  for (const Value* part : cut.outputs()) {
    const Node* reader = onlyReaderOf(part);
    if (!reader || !reader->has(kReshapes) || staticSize(part, axis) != 1) return false;
    parts.push_back(reader->output());
  }
  return cut.input(0)->shape() && unstackBySplit(patch, cut.input(0), axis, parts);
}

bool absorbSplits(const Node& cut, size_t axis, Patch& patch) {
  Values parts;
  for (Values pending(cut.outputs().rbegin(), cut.outputs().rend()); !pending.empty();) {
    Value* part = pending.back();
    pending.pop_back();
    const Node* reader = onlyReaderOf(part);
    if (reader && reader->is("Split") && axisOf(*reader, 0) == axis) {
      pending.insert(pending.end(), reader->outputs().rbegin(), reader->outputs().rend());
    } else {
      parts.push_back(part);
    }
  }
  return parts.size() > cut.outputs().size() && replaceBySplit(patch, cut.input(0), axis, parts);
}

constexpr std::array kSplitRules{
    Rule{"slices-to-split", Exactness::Exact, "Slices, or Gathers of ranges, that tile an axis of x are one Split",
         "Slice Gather"},
    Rule{"gathers-to-split", Exactness::Exact,
         "Gathers of each position of an axis are a Split of that axis merged with the next", "Gather"},
    Rule{"split-squeeze", Exactness::Exact, "So is a Split into single positions that are each squeezed", "Split"},
    Rule{"split-chain", Exactness::Exact, "A Split of a part of a Split along the same axis is one Split", "Split"},
};

void mergeIntoSplits(Rewriter& rewriter) {
  const auto& [forSlices, forGathers, forSqueezes, forSplits] = kSplitRules;
  for (Graph* graph : allGraphs(rewriter.model())) {
    const auto attempt = [&](const Rule& rule, auto fill) {
      if (!rewriter.mayApply(rule)) return false;
      Patch patch = rewriter.startPatch(graph);
      if (fill(patch)) return rewriter.commit(rule, patch);
      rewriter.discard(patch);
      return false;
    };
    std::unordered_set<const Value*> seen;
    for (const Node* node : graph->nodes()) {
      if (!node->isAlive()) continue;
      Value* x = node->input(0);
      if ((node->is("Slice") || node->is("Gather")) && x->uses().size() > 1 && seen.insert(x).second) {
        if (!attempt(forSlices, [x](Patch& patch) { return splitForSlices(x, patch); })) {
          attempt(forGathers, [x](Patch& patch) { return splitForGathers(x, patch); });
        }
      } else if (const auto axis = node->is("Split") ? axisOf(*node, 0) : std::nullopt) {
        if (!attempt(forSqueezes, [&](Patch& patch) { return absorbSqueezes(*node, *axis, patch); })) {
          attempt(forSplits, [&](Patch& patch) { return absorbSplits(*node, *axis, patch); });
        }
      }
    }
  }
}

}  // namespace
}  // namespace onnx

constinit const Pass kSplitsPass{.name = "splits",
                                 .summary = "Cuts a value by one Split where several nodes did",
                                 .rules = onnx::kSplitRules,
                                 .run = onnx::mergeIntoSplits,
                                 .dialect = "onnx"};

}  // namespace netlathe
