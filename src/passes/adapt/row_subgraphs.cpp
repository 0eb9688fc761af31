// Rows in the branches of an If, and in the body of a Loop or a Scan. All rows take the same way through these.

#include <algorithm>
#include <unordered_set>

#include "base/error.h"
#include "ir/traversal.h"
#include "ops/onnx/scan_layout.h"
#include "passes/adapt/row_walk.h"
#include "passes/onnx/control_flow/regions.h"

namespace netlathe::adapt {
namespace {

/// A Loop's operands and its body's inputs line up, as do a Scan's.
struct BodyLayout {
  explicit BodyLayout(const Node& node)
      : body(node.graphAttribute("body")),
        scans(node.is("Scan")),
        first(scans ? 0 : 2),
        firstOutput(scans ? 0 : 1),
        carried(scans ? onnx::ScanLayout(node).states() : node.inputs().size() - first) {}

  Graph* body;
  bool scans;
  size_t first;
  size_t firstOutput;
  size_t carried;
};

/// The body's inputs that differ between rows in some iteration, among other values.
std::unordered_set<const Value*> findRowValues(const Rebatching& job, const Node& node, const BodyLayout& layout) {
  std::unordered_set<const Value*> found;
  const auto differs = [&](const Value* value) { return job.find(value) || found.contains(value); };
  const auto inputs = layout.body->inputs();
  for (size_t index = layout.first; index < inputs.size(); ++index) {
    if (differs(node.input(index))) found.insert(inputs[index]);
  }
  for (bool grew = true; grew;) {
    for (const Node* inner : layout.body->nodes()) {
      if (inner->has(kReadsShapeOnly)) continue;
      if (std::ranges::any_of(inner->inputs(), differs) || std::ranges::any_of(capturedValues(*inner), differs)) {
        for (const Value* result : inner->outputs()) {
          if (result) found.insert(result);
        }
      }
    }
    grew = false;
    for (size_t index = 0; index < layout.carried; ++index) {
      if (!differs(layout.body->outputs()[layout.firstOutput + index])) continue;
      grew = found.insert(inputs[layout.first + index]).second || grew;
    }
  }
  return found;
}

/// For a value that starts out the same for all rows: the first axis that has the size of the batch.
Place likelyPlace(const Value& value, int64_t batch) {
  if (!value.shape()) return {};
  const auto found = std::ranges::find(*value.shape(), Dim(batch));
  return {found == value.shape()->end() ? 0 : static_cast<size_t>(found - value.shape()->begin())};
}

void forgetDeclaredSizes(Value& input) {
  if (!input.declaration || !input.declaration->type) return;
  Declaration declaration = *input.declaration;
  declaration.type->shape.reset();
  input.declaration = std::make_shared<const Declaration>(std::move(declaration));
}

}  // namespace

void RowWalk::walkBranches(Node* node) {
  if (job_.find(node->input(0))) fail("each row may take another branch");
  if (!onnx::isSoundIf(*node)) fail("its branches do not fit it");
  RowWalk first(job_, onnx::branchOf(*node, true), this);
  RowWalk second(job_, onnx::branchOf(*node, false), this);
  for (RowWalk* branch : {&first, &second}) {
    for (Node* inner : branch->graph_->nodes()) branch->visit(inner);
  }
  for (size_t index = 0; index < node->outputs().size(); ++index) {
    const Rows* rows = job_.find(first.graph_->outputs()[index]);
    if (!rows) rows = job_.find(second.graph_->outputs()[index]);
    if (!rows) {
      bench_.offer(node->output(index));
      continue;
    }
    const Place place{rows->place.axis};
    first.returnAt(index, place);
    second.returnAt(index, place);
    if (node->output(index)) widen(node->output(index), place, rows->isSure);
  }
}

void RowWalk::walkBody(Node* node) {
  const onnx::ScanLayout scan(*node);
  const bool isSound = node->is("Scan") ? !scan.isBatched() && scan.isValid() : node->inputs().size() >= 2;
  if (!isSound) fail("it is not known to keep rows apart");
  const BodyLayout layout(*node);
  Graph* body = layout.body;
  if (body->inputs().size() != node->inputs().size() || node->outputs().size() < layout.carried ||
      body->outputs().size() != layout.firstOutput + node->outputs().size()) {
    fail("its body does not fit it");
  }
  const std::unordered_set<const Value*> differing = findRowValues(job_, *node, layout);
  if (!layout.scans && (job_.find(node->input(0)) || job_.find(node->input(1)) || job_.find(body->outputs()[0]) ||
                        differing.contains(body->outputs()[0]))) {
    fail("each row may end it at another time");
  }

  RowWalk inner(job_, body, this);
  std::vector<std::optional<Place>> carried(layout.carried);
  for (size_t index = layout.first; index < body->inputs().size(); ++index) {
    Value* input = body->inputs()[index];
    if (!differing.contains(input)) continue;
    const Rows* rows = job_.find(node->input(index));
    Place place = rows ? Place{rows->place.axis} : likelyPlace(*node->input(index), job_.from);
    if (index - layout.first < layout.carried) {
      carried[index - layout.first] = place;
      job_.model.setInput(node, index, placed(node->input(index), place).holder);
    } else {
      const int64_t along = axisIn(*node, scan.inputAxis(index), index);
      if (along < 0 || std::cmp_equal(along, place.axis)) fail("it runs along the rows");
      job_.model.setInput(node, index, placed(node->input(index), place).holder);
      place.axis -= size_t{std::cmp_less(along, place.axis)};
    }
    inner.widen(input, place, false);
    forgetDeclaredSizes(*input);
  }
  for (Node* each : body->nodes()) inner.visit(each);

  for (size_t index = 0; index < node->outputs().size(); ++index) {
    const Rows* rows = job_.find(body->outputs()[layout.firstOutput + index]);
    const bool isCarried = index < layout.carried;
    if (isCarried ? !carried[index] : !rows) continue;
    Place place = isCarried ? *carried[index] : Place{rows->place.axis};
    inner.returnAt(layout.firstOutput + index, place);
    Value* result = node->output(index);
    if (!result) continue;
    if (!isCarried) {
      const size_t stacked =
          checkedAxis(layout.scans ? scan.outputAxis(index) : 0, result->rank().value_or(1)).value_or(0);
      place.axis += size_t{stacked <= place.axis};
    }
    widen(result, place, false);
  }
}

}  // namespace netlathe::adapt
