#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr size_t kMaxSplitParts = 64;

/// A Split each of whose parts has one reader.
struct Fan {
  Value* whole;
  size_t axis;
  std::vector<const Node*> readers;
};

/// It is found from the reader that the walk visits last, as the others have their sizes by then.
std::optional<Fan> fanOf(const Node& reader) {
  const Node* cut = reader.input(0)->producedBy("Split");
  if (!cut || cut->graph() != reader.graph() || cut->outputs().size() > kMaxSplitParts) return std::nullopt;
  const auto axis = cut->input(0)->shape() ? axisOf(*cut, 0) : std::nullopt;
  if (!axis) return std::nullopt;
  Fan fan{cut->input(0), *axis, {}};
  for (const Value* part : cut->outputs()) {
    const Node* user = soleProducer(part, "Split") ? part->uses()[0].node : nullptr;
    if (!user || user->isReturn() || !user->has(kMovesData) || user->input(0) != part || !user->output() ||
        !user->output()->shape())
      return std::nullopt;
    if (!part->shape() || !(*part->shape())[*axis].isNumber()) return std::nullopt;
    fan.readers.push_back(user);
  }
  return fan;
}

/// The parts keep their sizes apart from `axis`, and what lies before that axis keeps its number of elements.
bool reshapeWhole(Patch& patch, const Fan& fan, size_t axis) {
  Dims sizes = *fan.readers[0]->output()->shape();
  if (product(std::span(sizes).first(axis)) != product(std::span(*fan.whole->shape()).first(fan.axis))) return false;
  Ints lengths;
  Dim total = 0;
  for (const Node* reader : fan.readers) {
    const Dims& own = *reader->output()->shape();
    if (own.size() != sizes.size() || !own[axis].isNumber()) return false;
    sizes[axis] = own[axis];
    if (own != sizes) return false;
    lengths.push_back(own[axis].number());
    total = total + own[axis];
  }
  sizes[axis] = total;
  const Node* parts = split(patch, reshape(patch, fan.whole, sizes), static_cast<int64_t>(axis), lengths);
  for (size_t index = 0; parts && index < lengths.size(); ++index)
    patch.replace(fan.readers[index]->output(), parts->output(index));
  return parts != nullptr;
}

bool reshapeBeforeSplit(const Node& node, Patch& patch) {
  const auto fan = fanOf(node);
  if (!fan || !std::ranges::all_of(fan->readers, [](const Node* reader) { return reader->has(kReshapes); }))
    return false;
  patch.requireFewerNodes();
  for (size_t axis = fan->readers[0]->output()->shape()->size(); axis-- > 0;) {
    if (reshapeWhole(patch, *fan, axis)) return true;
  }
  return false;
}

bool onlyFeedsProducts(const Node& node) {
  return std::ranges::all_of(node.output()->uses(), [](const Use& use) { return use.node->is("MatMul"); });
}

bool transposeBeforeSplit(const Node& node, Patch& patch) {
  const auto fan = fanOf(node);
  const size_t rank = fan ? *fan->whole->rank() : 0;
  if (rank < 2) return false;
  std::vector<Ints> permutations;
  Ints lengths;
  for (const Node* reader : fan->readers) {
    const auto permutation = reader->is("Transpose") ? reader->op().definition->permutation(*reader) : std::nullopt;
    if (!permutation) return false;
    permutations.push_back(*permutation);
    lengths.push_back((*reader->input(0)->shape())[fan->axis].number());
  }
  const Ints& common = *std::ranges::max_element(
      permutations, {}, [&](const Ints& each) { return std::ranges::count(permutations, each); });
  const int64_t axis = std::ranges::find(common, static_cast<int64_t>(fan->axis)) - common.begin();
  const Node* parts = split(patch, transpose(patch, fan->whole, common), axis, lengths);
  Ints swapped = common;
  std::swap(swapped[rank - 2], swapped[rank - 1]);
  Ints swap(rank);
  std::iota(swap.begin(), swap.end(), 0);
  std::swap(swap[rank - 2], swap[rank - 1]);
  for (size_t index = 0; index < lengths.size(); ++index) {
    const bool isCommon = permutations[index] == common;
    // A runtime's product reads an operand with its last two axes swapped at no cost, as attention does its keys.
    if (!isCommon && (permutations[index] != swapped || !onlyFeedsProducts(*fan->readers[index]))) return false;
    patch.replace(fan->readers[index]->output(),
                  isCommon ? parts->output(index) : transpose(patch, parts->output(index), swap));
  }
  patch.requireFewerNodes();
  return true;
}

constexpr std::array kSplitMotionRules{
    Rule{"reshape-before-split", Exactness::Exact, "Like reshapes of all parts of a Split are one reshape of the whole",
         "", reshapeBeforeSplit, kReshapes},
    Rule{"transpose-before-split", Exactness::Exact,
         "Like Transposes of all parts of a Split are one Transpose of the whole", "Transpose", transposeBeforeSplit},
};

}  // namespace
}  // namespace onnx

constinit const Pass kSplitMotionPass{.name = "split-motion",
                                      .summary = "Does once before a Split what was done to each of its parts",
                                      .rules = onnx::kSplitMotionRules,
                                      .dialect = "onnx"};

}  // namespace netlathe
