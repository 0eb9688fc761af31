#include "verify/size_fitter.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "analysis/inference.h"
#include "analysis/size_clash.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

constexpr int64_t kMostInferredNodes = 100'000;
constexpr int64_t kLargestStride = 4096;
constexpr int kMostMoves = 12;
constexpr int64_t kUsualSizes[] = {224, 256, 32,  64,  28,  96,  112, 128, 160,
                                   192, 240, 299, 320, 384, 416, 512, 640, 1024};

/// The first node that is proved to fail, in `node` or in the branch that it is known to take.
const Node* failingNodeIn(const Node& node, size_t& passed) {
  if (hasSizeClash(node)) return &node;
  ++passed;
  const std::optional<Ints> condition = node.is("If") ? node.input(0)->ints() : std::nullopt;
  if (!condition || condition->size() != 1) return nullptr;
  for (const Node* inner : node.graphAttribute(condition->front() != 0 ? "then_branch" : "else_branch")->nodes()) {
    if (const Node* failing = failingNodeIn(*inner, passed)) return failing;
  }
  return nullptr;
}

}  // namespace

SizeFitter::SizeFitter(InputSpace& space)
    : space_(space), nodesLeft_(space.study.isAtMainGraph() && !space.sizes.empty() ? kMostInferredNodes : 0) {
  space.study.model().distrustDimNames = false;
  if (nodesLeft_ > 0) findStrides();
}

/// Without a plan, each open size has the name of its role.
void SizeFitter::declare(const InputPlan* plan) {
  for (const InputSlot& input : space_.inputs) {
    std::vector<DeclaredDim> dims;
    for (size_t axis = 0; axis < input.dims.size(); ++axis) {
      const std::optional<size_t> place = input.sizes[axis];
      const std::optional<int64_t> number = !place ? input.dims[axis]
                                            : plan ? plan->sizes[*place]
                                                   : space_.sizes[*place].inOriginal;
      dims.push_back({.number = number});
      if (!number) dims.back().name = cat("size", static_cast<int>(space_.sizes[*place].role));
    }
    input.value->declaration = std::make_shared<const Declaration>(
        Declaration{.type = DeclaredType{.kind = TypeKind::Tensor, .element = input.type, .shape = std::move(dims)}});
  }
}

void SizeFitter::findStrides() {
  declare(nullptr);
  inferModel(space_.study.model());
  std::vector<std::pair<Dim, const OpenSize*>> symbols;
  for (const InputSlot& input : space_.inputs) {
    for (size_t axis = 0; input.value->shape() && axis < input.sizes.size(); ++axis) {
      if (input.sizes[axis]) symbols.emplace_back((*input.value->shape())[axis], &space_.sizes[*input.sizes[axis]]);
    }
  }
  // How much a size grows with the input's tells the stride, whatever the padding.
  const auto strideOf = [&](Dim dim, bool ofSides) -> int64_t {
    constexpr int64_t kStep = int64_t{1} << 20;
    const auto valueAt = [&](int64_t large) {
      return substitute(dim, [&](Dim symbol) -> std::optional<int64_t> {
        const auto found = std::ranges::find_if(symbols, [&](const auto& each) { return each.first == symbol; });
        if (found == symbols.end()) return std::nullopt;
        return (ofSides ? found->second->isSide() : found->second->role == SizeRole::Length) ? large : 1;
      });
    };
    const std::optional<int64_t> low = valueAt(kStep);
    const std::optional<int64_t> high = valueAt(2 * kStep);
    if (!low || !high || *low < 0 || *high <= *low) return 1;
    return std::min<int64_t>(kLargestStride, std::llround(kStep / static_cast<double>(*high - *low)));
  };
  std::unordered_set<const Polynomial*> seen;
  for (const Node* node : nodesWithin(&space_.study.graph())) {
    for (const Value* result : node->outputs()) {
      for (const Dim dim : result && result->shape() ? *result->shape() : Dims()) {
        if (dim.isNumber() || dim.isUnknown() || !seen.insert(dim.polynomial()).second) continue;
        lengthStride_ = std::max(lengthStride_, strideOf(dim, false));
        sideStride_ = std::max(sideStride_, strideOf(dim, true));
      }
    }
  }
}

std::optional<SizeFitter::Clash> SizeFitter::findClash(const InputPlan& plan) {
  if (nodesLeft_ <= 0) return std::nullopt;
  Model& model = space_.study.model();
  declare(&plan);
  restartInference(model);
  for (const auto& [place, level] : plan.levels) {
    const InputSlot& input = space_.inputs[place];
    if (input.isOneElement() && !isFloat(input.type)) input.value->contents = Dims{static_cast<int64_t>(level.middle)};
  }
  Clash clash;
  const Node* failing = nullptr;
  for (Node* node : model.mainGraph()->nodes()) {
    inferNode(model, node);
    for (Graph* inner : node->subgraphs()) nodesLeft_ -= std::ssize(nodesWithin(inner));
    failing = failingNodeIn(*node, clash.nodesBefore);
    if (failing) break;
  }
  nodesLeft_ -= static_cast<int64_t>(clash.nodesBefore + (model.valueLimit() / 16) + 1);
  if (!failing) return std::nullopt;
  for (const Value* operand : failing->inputs()) {
    for (const Dim dim : operand && operand->shape() ? *operand->shape() : Dims()) {
      const int64_t size = dim.asNumber().value_or(0);
      if (size > 1 && std::ranges::find(clash.sizes, size) == clash.sizes.end()) clash.sizes.push_back(size);
    }
  }
  return clash;
}

bool SizeFitter::advance(InputPlan& plan, std::optional<Clash>& clash, const std::vector<Move>& moves) {
  const InputPlan start = plan;
  for (const Move& move : moves) {
    InputPlan moved = start;
    for (const size_t place : move.sizes) moved.sizes[place] = move.to;
    if (moved.sizes == start.sizes || nodesLeft_ <= 0) continue;
    std::optional<Clash> next = findClash(moved);
    if (next && next->nodesBefore <= clash->nodesBefore) continue;
    plan = std::move(moved);
    clash = std::move(next);
    if (!clash) break;
  }
  return plan.sizes != start.sizes;
}

std::vector<SizeFitter::Move> SizeFitter::movesAt(const Clash& clash) const {
  std::vector<size_t> sides;
  std::vector<size_t> lengths;
  std::vector<std::vector<size_t>> groups;
  for (size_t place = 0; place < space_.sizes.size(); ++place) {
    const OpenSize& size = space_.sizes[place];
    if (size.inOriginal) continue;
    groups.push_back({place});
    if (size.isSide()) sides.push_back(place);
    if (size.role == SizeRole::Length) lengths.push_back(place);
  }
  groups.insert(groups.begin(), {sides, lengths});
  std::vector<Move> moves;
  for (const auto& group : groups) {
    for (const int64_t size : clash.sizes) moves.push_back({group, size});
  }
  for (const auto& group : {sides, lengths}) {
    for (const int64_t size : kUsualSizes) moves.push_back({group, size});
  }
  // Last, as a size of 1 broadcasts to anything.
  for (const auto& group : groups) moves.push_back({group, 1});
  return moves;
}

bool SizeFitter::fit(InputPlan& plan) {
  std::optional<Clash> clash = findClash(plan);
  for (int moves = 0; clash && moves < kMostMoves && advance(plan, clash, movesAt(*clash));) ++moves;
  return !clash;
}

bool SizeFitter::follow(InputPlan& plan, size_t changed, int64_t old) {
  std::vector<Move> moves;
  for (size_t place = 0; place < space_.sizes.size(); ++place) {
    const bool isTotal = space_.sizes[place].role == SizeRole::Total && space_.sizes[changed].role != SizeRole::Batch;
    if (place == changed || space_.sizes[place].inOriginal || (!isTotal && plan.sizes[place] != old)) continue;
    const int64_t to = plan.sizes[place] + plan.sizes[changed] - old;
    if (to >= 0) moves.push_back({{place}, to});
  }
  std::optional<Clash> clash = findClash(plan);
  for (int count = 0; clash && count < kMostMoves && advance(plan, clash, moves);) ++count;
  return !clash;
}

}  // namespace netlathe
