#include "passes/adapt/row_walk.h"

#include <algorithm>
#include <utility>

#include "analysis/size_clash.h"
#include "base/error.h"
#include "ir/traversal.h"
#include "ops/tflite/dialect.h"
#include "passes/adapt/size_operands.h"

namespace netlathe::adapt {
namespace {

/// With axes of size 1 at either end, so that they have `axis`.
Dims withAxis(Dims sizes, int64_t axis) {
  if (axis < 0) sizes.insert(sizes.begin(), static_cast<size_t>(-axis), 1);
  if (axis >= std::ssize(sizes)) sizes.resize(static_cast<size_t>(axis) + 1, 1);
  return sizes;
}

size_t paddedAxis(int64_t axis) { return static_cast<size_t>(std::max<int64_t>(axis, 0)); }

Dim sizeAlong(const Value& value, int64_t axis) {
  return value.shape() ? withAxis(*value.shape(), axis)[paddedAxis(axis)] : Dim::unknown();
}

std::optional<Lane::Part> partOf(const Lane& lane, size_t operand) {
  return operand < lane.operands.size() ? lane.operands[operand] : std::nullopt;
}

/// The size of the lane in the old graph.
Dim widthOf(const Node& node, const Lane& lane) {
  for (size_t index = 0; index < std::min(lane.results.size(), node.outputs().size()); ++index) {
    if (node.output(index) && node.output(index)->shape()) return sizeAlong(*node.output(index), lane.results[index]);
  }
  return sizeAlong(*node.input(0), 0);
}

/// An Error that names its node already.
class RowError : public Error {
 public:
  using Error::Error;
};

}  // namespace

const Rows* Rebatching::find(const Value* value) const {
  const auto found = rows.find(value);
  return found == rows.end() ? nullptr : &found->second;
}

Value* Rebatching::standInFor(Value* value) {
  Value* copy = standIns.emplace_back(model.addUndefined(value->graph(), value->name));
  copy->type = value->type;
  copy->declaration = value->declaration;
  model.replaceUses(value, copy);
  return copy;
}

RowWalk::RowWalk(Rebatching& job, Graph* graph, const RowWalk* outer)
    : job_(job),
      graph_(graph),
      bench_(job.model, graph, outer ? &outer->bench_ : nullptr),
      layout_(bench_, job.from, job.to) {
  for (Value* input : graph->inputs()) bench_.offer(input);
}

void RowWalk::widen(Value* value, const Place& place, bool isSure) {
  if (!value->shape()) fail("the sizes of ", quote(value->name), " are not known");
  const Value* old = job_.standInFor(value);
  job_.rows[old] = layout_.rowsOf(value, *old->shape(), place, isSure);
}

void RowWalk::keep(const Value& old, Rows rows) {
  inheritIdentity(job_.model, *rows.holder, old);
  job_.rows[&old] = std::move(rows);
}

Rows RowWalk::placed(Value* value, const Place& place) {
  const Rows* rows = job_.find(value);
  if (place.axis >= (rows ? rows->sizes.size() : value->rank().value_or(0)))
    fail("its sizes are not known well enough");
  return rows ? layout_.moved(*rows, place) : layout_.spread(value, place);
}

void RowWalk::returnAt(size_t output, const Place& place) {
  Value* old = graph_->outputs()[output];
  Value* holder = placed(old, place).holder;
  if (const Rows* rows = job_.find(old)) {
    if (holder != rows->holder && rows->holder->kind() == ValueKind::Result && !rows->holder->isOutput()) {
      inheritIdentity(job_.model, *holder, *old);
      inheritIdentity(job_.model, *rows->holder, Value());
    }
  }
  job_.model.setInput(graph_->returnNode(), output, holder);
  bench_.commit();
}

void RowWalk::visit(Node* node) {
  // It reads no more than the element type.
  if (const Rows* like = node->op().type == "CastLike" ? job_.find(node->input(1)) : nullptr) {
    job_.model.setInput(node, 1, like->holder);
  }
  const auto hasRows = [this](const Value* value) { return job_.find(value) != nullptr; };
  if (std::ranges::none_of(node->inputs(), hasRows) && std::ranges::none_of(capturedValues(*node), hasRows)) {
    for (Value* result : node->outputs()) bench_.offer(result);
    return;
  }
  // `--keep` protects a node from being optimized, and the user asks for this change too.
  const bool wasKept = std::exchange(node->kept, false);
  const size_t firstDraft = bench_.patch().drafts().size();
  try {
    if (node->is("If")) {
      walkBranches(node);
    } else if (node->isAnyOf("Loop Scan")) {
      walkBody(node);
    } else {
      rebuild(node);
      job_.superseded.push_back(node);
    }
    bench_.commit();
  } catch (const RowError&) {
    throw;
  } catch (const Error& error) {
    throw RowError(cat("the batch cannot change at ", node->describe(), ": ", error.what()));
  }
  node->kept = wasKept;
  for (Node* draft : bench_.patch().drafts().subspan(firstDraft)) {
    draft->kept = wasKept && !draft->derivedFrom.empty();
    draft->derivedFrom = {node->id()};
  }
}

void RowWalk::rebuild(Node* node) {
  Value* result = node->output();
  if (node->has(kReadsShapeOnly) && result->contents) {
    Value* sizes = bench_.cast(bench_.sizes(*result->contents, result->rank() == 0), result->element());
    if (result->isOutput()) inheritIdentity(job_.model, *sizes, *result);
    return job_.model.replaceUses(result, sizes);
  }
  const auto lacksRank = [](const Value* value) { return value && !value->shape(); };
  const bool isDefined = node->op().definition != nullptr;
  if (isDefined && (std::ranges::any_of(node->inputs(), lacksRank) || (lacksRank(result) && result->type.isTensor()))) {
    fail("its sizes are not known well enough");
  }
  const Rows* data = job_.find(node->input(0));
  if (node->has(kReshapes)) {
    if (!data || job_.find(node->input(1))) fail("its sizes depend on the data of a row");
    keep(*result, layout_.reshaped(*data, *result->shape()));
    job_.find(result)->holder->producer()->name = node->name;
  } else if (node->is("Gather") && data && job_.find(node->input(1)) && job_.from == 1) {
    gatherWithinRows(*node);
  } else {
    const std::optional<Lanes> lanes = lanesOf(*node);
    if (!lanes) fail("it is not known to keep rows apart");
    rebuildAlong(*node, chooseRoute(*node, *lanes));
  }
}

std::optional<RowWalk::Route> RowWalk::routeAlong(const Node& node, const Lane& lane) const {
  for (size_t index = lane.results.size(); index < node.outputs().size(); ++index) {
    if (node.output(index) && node.output(index)->isUsed()) return std::nullopt;
  }
  const Dim width = widthOf(node, lane);
  std::optional<Dim> outer;
  if (lane.blocks) outer = lane.blocks->first;
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    const Rows* rows = job_.find(node.input(index));
    const auto part = partOf(lane, index);
    if (rows && !part) return std::nullopt;
    if (!node.input(index) || !part || lane.blocks) continue;
    const Dim size = sizeAlong(*node.input(index), part->axis);
    if (size != width && size != 1) return std::nullopt;
    if (!outer && rows && size == width && std::cmp_equal(rows->place.axis, part->axis)) outer = rows->place.outer;
  }
  // In steps of what a change costs: a reshape, a transposition, and copies of the data.
  constexpr int kReshape = 1;
  constexpr int kTransposition = 4;
  constexpr int kCopies = 8;
  const bool addsAxis = node.output() && (lane.results[0] < 0 || lane.results[0] >= rankOf(node.output()));
  Route route{&lane, outer.value_or(1), addsAxis && node.output()->shape() ? kTransposition : 0};
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    const Rows* rows = job_.find(node.input(index));
    if (!rows) continue;
    const int64_t axis = partOf(lane, index)->axis;
    const Place place{paddedAxis(axis), route.outer};
    if (!lane.blocks && sizeAlong(*node.input(index), axis) != width) route.cost += kCopies;
    if (axis >= 0 && place == rows->place) continue;
    const bool keepsOrder = blocksBefore(withAxis(rows->sizes, axis), place) == blocksBefore(rows->sizes, rows->place);
    const bool isUsual = width == 1 && axis >= 0 && axis < std::ssize(rows->sizes);
    route.cost += (keepsOrder ? kReshape : kTransposition) + int{!isUsual};
  }
  return route;
}

RowWalk::Route RowWalk::chooseRoute(const Node& node, const Lanes& lanes) const {
  // A mean over a batch of 1 could be kept row by row, but a model that has one means it to take in the other rows.
  const Rows* data = job_.find(node.input(0));
  const auto holdsBatch = [data](const Lane& lane) {
    return partOf(lane, 0) && std::cmp_equal(partOf(lane, 0)->axis, data->place.axis);
  };
  const bool computes = node.has(kReduces) || (!node.isOpaque() && !node.has(kMovesData) && node.attribute("axis")) ||
                        node.isAnyOf("CumSum CUMSUM ARG_MAX ARG_MIN");
  const bool mixes = computes && data && data->isSure && data->hasOwnAxis() && std::ranges::none_of(lanes, holdsBatch);
  std::optional<Route> best;
  for (const Lane& lane : lanes) {
    const std::optional<Route> route = mixes ? std::nullopt : routeAlong(node, lane);
    if (route && (!best || route->cost < best->cost)) best = route;
  }
  if (!best || (job_.from != 1 && best->cost > 0)) fail("it mixes the rows");
  return *best;
}

/// A TFLite layer keeps its state in a tensor that no operator can resize.
void RowWalk::widenVariable(Value& variable, size_t axis) {
  if (!job_.to.isNumber()) fail("it keeps a state for each row, so the batch must be a number");
  Tensor wider = *variable.tensor;
  layout_.rowsOf(&variable, *variable.shape(), {axis}, true);
  wider.dims = *variable.type.staticShape();
  variable.tensor = std::make_shared<const Tensor>(std::move(wider));
}

Value* RowWalk::operandAlong(const Node& node, size_t index, const Route& route) {
  Value* operand = node.input(index);
  const auto part = partOf(*route.lane, index);
  if (!operand || !part) return operand;
  const Rows* known = job_.find(operand);
  const Dim width = widthOf(node, *route.lane);
  const Dims old = withAxis(*operand->shape(), part->axis);
  const size_t axis = paddedAxis(part->axis);
  if (!known && part->broadcasts && old[axis] == 1) return operand;
  if (!known && node.attribute(tflite::kUsesVariable) && operand->tensor) {
    widenVariable(*operand, axis);
    return operand;
  }
  const bool isStretched = !route.lane->blocks && old[axis] != width;
  const Place place{axis, route.outer};
  if (!known) {
    if (old.size() != operand->rank()) operand = bench_.reshape(operand, old);
    return layout_.spread(isStretched ? bench_.repeat(operand, axis, width) : operand, place).holder;
  }
  Rows rows = old.size() == known->sizes.size() ? *known : layout_.reshaped(*known, old);
  if (!isStretched) return layout_.moved(std::move(rows), place).holder;
  Dims apart = old;
  apart.insert(apart.begin() + static_cast<ptrdiff_t>(axis), 1);
  rows = layout_.moved(layout_.reshaped(std::move(rows), apart), {axis});
  apart[axis + 1] = width;
  rows = layout_.rowsOf(bench_.repeat(rows.holder, axis + 1, width), apart, {axis}, false);
  apart.erase(apart.begin() + static_cast<ptrdiff_t>(axis));
  return layout_.moved(layout_.reshaped(std::move(rows), apart), place).holder;
}

void RowWalk::rebuildAlong(const Node& node, const Route& route) {
  const Lane& lane = *route.lane;
  NodeParts parts{{}, node.attributes};
  bool isSure = route.cost == 0;
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    parts.operands.push_back(operandAlong(node, index, route));
    if (const Rows* rows = job_.find(node.input(index))) isSure = isSure && rows->isSure;
  }
  const auto sizesFor = [&](size_t index) {
    Dims sizes = withAxis(*node.output(index)->shape(), lane.results[index]);
    Dim& size = sizes[paddedAxis(lane.results[index])];
    size = floorDivide(size, job_.from) * job_.to;
    return sizes;
  };
  if (spellsResultSizes(node)) spellResultSizes(bench_, node, parts, sizesFor(0));
  if (const auto part = partOf(lane, 0)) sliceToTheEnd(bench_, node, parts, paddedAxis(part->axis), true);
  const Node* fresh = bench_.patch().rebuild(node, std::move(parts.operands), std::move(parts.attributes));
  if (hasSizeClash(*fresh) && !hasSizeClash(node)) fail("it takes no other number of rows");

  for (size_t index = 0; index < std::min(lane.results.size(), node.outputs().size()); ++index) {
    const Value* old = node.output(index);
    if (!old) continue;
    Value* holder = fresh->output(index);
    if (!old->shape()) {
      // Only the graph's return can take it.
      keep(*old, {holder, {1}, {}, true});
      continue;
    }
    if (contradict(holder->type, Type::tensor(holder->element(), sizesFor(index)))) fail("it mixes the rows");
    const Place place{paddedAxis(lane.results[index]), lane.blocks ? Dim(lane.blocks->second) : route.outer};
    Rows rows = layout_.rowsOf(holder, withAxis(*old->shape(), lane.results[index]), place, isSure);
    if (rows.sizes.size() != old->rank()) rows = layout_.reshaped(std::move(rows), *old->shape());
    keep(*old, std::move(rows));
  }
}

/// Each row has indices into its own data, so they are moved to that row's stretch of the axis.
void RowWalk::gatherWithinRows(const Node& node) {
  const int64_t written = axisIn(node, node.intAttribute("axis", 0));
  if (written < 0) fail("its sizes are not known well enough");
  const auto axis = static_cast<size_t>(written);
  const Dim size = (*node.input(0)->shape())[axis];
  const Rows data = placed(node.input(0), {axis});
  const Rows indices =
      layout_.moved(layout_.reshaped(*job_.find(node.input(1)), withAxis(*node.input(1)->shape(), -1)), {});
  const auto scalar = [this](Dim number) { return bench_.sizes({number}, true); };
  Value* starts = bench_.add("Mul", {bench_.add("Range", {scalar(0), scalar(job_.to), scalar(1)}), scalar(size)});
  starts = bench_.reshape(starts, layout_.sizesForAll(Dims(indices.sizes.size(), 1), 0));
  Value* within = bench_.add("Mod", {bench_.cast(indices.holder, ElementType::Int64), scalar(size)});
  Value* gathered = bench_.patch()
                        .rebuild(node, {data.holder, bench_.add("Add", {within, starts})},
                                 withAttribute(node.attributes, "axis", written))
                        ->output();
  Dims sizes = *node.output()->shape();
  sizes.insert(sizes.begin() + static_cast<ptrdiff_t>(axis), 1);
  keep(*node.output(), layout_.reshaped(layout_.rowsOf(gathered, sizes, {axis}, false), *node.output()->shape()));
}

}  // namespace netlathe::adapt
