// Follows new heights, widths and lengths through a graph. At the old sizes, the graph computes what it did.

#include <algorithm>
#include <utility>

#include "analysis/inference.h"
#include "analysis/stated_types.h"
#include "base/error.h"
#include "ir/traversal.h"
#include "ops/onnx/accessors.h"
#include "ops/onnx/window.h"
#include "ops/tflite/shapes.h"
#include "passes/adapt/input_sizes.h"
#include "passes/adapt/reshape_extents.h"
#include "passes/adapt/row_layout.h"
#include "passes/adapt/size_operands.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"

namespace netlathe::adapt {
namespace {

/// What inference said before the change.
struct OldFacts {
  std::optional<Dims> shape;
  std::optional<Dims> contents;
};

class ExtentWalk {
 public:
  ExtentWalk(Model& model, Graph* graph, const std::vector<OldFacts>& old, const ExtentWalk* outer = nullptr)
      : model_(model), graph_(graph), old_(old), bench_(model, graph, outer ? &outer->bench_ : nullptr) {
    if (outer) seen_ = outer->seen_;
    for (Value* input : graph->inputs()) note(input);
  }

  void run() {
    for (Node* node : graph_->nodes()) {
      if (node->is("If")) {
        for (Graph* branch : node->subgraphs()) ExtentWalk(model_, branch, old_, this).run();
      }
      const bool wasKept = std::exchange(node->kept, false);
      visit(node);
      node->kept = wasKept;
      for (Value* result : node->outputs()) note(result);
    }
  }

 private:
  const OldFacts& old(const Value* value) const {
    static const OldFacts kNone;
    return value && value->number() < old_.size() ? old_[value->number()] : kNone;
  }
  bool hasChanged(const Value* value) const { return old(value).shape && old(value).shape != value->type.shape; }
  /// Whether a list of sizes is computed from the sizes that change, so that it follows by itself.
  bool follows(const Value* list) const { return list && !list->constant() && old(list).contents != list->contents; }

  void note(Value* value) {
    bench_.offer(value);
    if (!hasChanged(value) || old(value).shape->size() != value->rank()) return;
    std::erase_if(seen_, [&](const ChangedShape& shape) { return shape.old == old(value).shape; });
    seen_.push_back({*old(value).shape, *value->shape()});
  }

  /// The new size of the latest tensor of that rank whose axis had this size, as the other end of a skip connection.
  /// It also agrees on the other axes that `resized` has elsewhere, which tells a width from another layout's height.
  std::optional<Dim> sizeOfAlike(const Dims& sizes, size_t axis, const Dims& resized) const {
    const auto alike = std::find_if(seen_.rbegin(), seen_.rend(), [&](const ChangedShape& shape) {
      if (shape.old.size() != sizes.size() || shape.old[axis] != sizes[axis] || shape.now[axis] == sizes[axis])
        return false;
      for (size_t other = 0; other < std::min(resized.size(), sizes.size()); ++other) {
        if (resized[other] != sizes[other] && shape.old[other] != sizes[other]) return false;
      }
      return true;
    });
    return alike == seen_.rend() || sizes[axis] == 1 ? std::nullopt : std::optional(alike->now[axis]);
  }

  void visit(Node* node) {
    const Value* data = node->input(dataOperandOf(*node));
    const Value* result = node->output();
    const bool isReached = std::ranges::any_of(node->inputs(), [this](const Value* each) { return hasChanged(each); });
    const bool isKnown = old(data).shape && old(result).shape && data->rank() == old(data).shape->size();
    NodeParts parts{node->inputList(), node->attributes};
    std::optional<Dims> sizes;
    if (node->isAnyOf("Reshape RESHAPE") && hasChanged(data) && old(result).shape) {
      sizes = followTarget(*node, parts, isKnown);
    } else if (isKnown && (spellsResultSizes(*node) || node->op().type == "Convolution2DTransposeBias")) {
      sizes = followSpelledSizes(*node, parts);
    } else if (isKnown && hasChanged(data)) {
      followSlice(*node, parts);
      followWholeWindow(node, parts);
      followUniformChannels(*node, parts);
    }
    bench_.commit();
    if (!std::ranges::equal(parts.operands, node->inputs())) model_.setInputs(node, std::move(parts.operands));
    node->attributes = std::move(parts.attributes);
    model_.setOperator(node, &node->op());
    infer(node, isReached || sizes || std::ranges::any_of(node->inputs(), [this](auto* each) { return follows(each); }),
          sizes);
  }

  void infer(Node* node, bool isReached, const std::optional<Dims>& sizes) {
    const bool restates = isReached && !bench_.isOnnx();
    if (restates && !sizes && !(node->op().definition && node->op().definition->infer)) {
      fail("the sizes cannot change at ", node->describe(), ": those of its results are not known");
    }
    for (Value* result : node->outputs()) {
      if (restates && result && result->shape()) bench_.assume(result, Dims(result->shape()->size(), Dim::unknown()));
    }
    inferNode(model_, node);
    if (isReached) requireFit(*node);
    if (sizes) bench_.assume(node->output(), *sizes);
    for (Value* result : node->outputs()) {
      if (restates && result) declareAsInferred(*result);
    }
  }

  std::optional<Dims> followTarget(const Node& node, NodeParts& parts, bool isKnown) {
    const Value& data = *node.input(0);
    if (follows(node.input(1))) return std::nullopt;
    const Dims written = old(node.input(1)).contents.value_or(Dims{});
    const auto open = std::ranges::find(written, Dim(-1));
    std::optional<Dims> sizes;
    if (isKnown) {
      const auto openAxis = open == written.end() ? std::nullopt : std::optional<size_t>(open - written.begin());
      sizes = followReshape({*old(&data).shape, *data.shape()}, *old(node.output()).shape, openAxis, seen_);
    }
    if (!sizes) {
      fail("the sizes cannot change at ", node.describe(), ": nothing tells how to split ", data.type.toString(),
           " in place of ", Type::tensor(data.element(), old(node.output()).shape).toString());
    }
    parts.operands = {node.input(0), bench_.reshapeTarget(data, *sizes)};
    parts.attributes.clear();
    return sizes;
  }

  /// An axis takes the size of the tensors that had the same, or else keeps a whole scale, or else keeps its size.
  std::optional<Dims> followSpelledSizes(const Node& node, NodeParts& parts) {
    if (std::ranges::any_of(node.inputs(),
                            [this](const Value* each) { return each && each->rank() == 1 && follows(each); })) {
      return std::nullopt;
    }
    const Value* data = node.input(dataOperandOf(node));
    const Dims& before = *old(data).shape;
    const Dims& oldSizes = *old(node.output()).shape;
    Dims sizes = oldSizes;
    const bool broadcasts = node.isAnyOf("Expand BROADCAST_TO");
    const Dims& resized = broadcasts || node.is("TRANSPOSE_CONV") ? oldSizes : before;
    const bool keepsScale = !spellsResultSizes(node);
    for (size_t back = 1; back <= sizes.size(); ++back) {
      const size_t axis = sizes.size() - back;
      const Dim from = back <= before.size() ? before[before.size() - back] : Dim(1);
      const Dim now = back <= before.size() ? (*data->shape())[before.size() - back] : Dim(1);
      const auto alike = from == oldSizes[axis] || keepsScale ? std::nullopt : sizeOfAlike(oldSizes, axis, resized);
      const auto scale = exactQuotient(oldSizes[axis], from);
      if (alike) {
        sizes[axis] = *alike;
      } else if (scale && from != now) {
        sizes[axis] = now * *scale;
      } else if (from != now && node.is("TRANSPOSE_CONV")) {
        sizes[axis] = oldSizes[axis] + ((now - from) * node.intAttribute(axis == 1 ? "stride_h" : "stride_w", 1));
      }
    }
    if (sizes == oldSizes && !hasChanged(data)) return std::nullopt;
    if (!keepsScale) spellResultSizes(bench_, node, parts, sizes);
    return sizes;
  }

  /// An end that was the size of its axis stays the end.
  void followSlice(const Node& node, NodeParts& parts) {
    const Dims& before = *old(node.input(0)).shape;
    const auto reachEnd = [&](size_t axis, Dim end) {
      if (before[axis] != (*node.input(0)->shape())[axis] && end.isNumber() && provablyAtMost(before[axis], end)) {
        sliceToTheEnd(bench_, node, parts, axis, false);
      }
    };
    if (node.is("Slice")) {
      for (const onnx::AxisSlice& slice : onnx::slicedAxes(node).value_or(std::vector<onnx::AxisSlice>{})) {
        if (slice.step > 0 && !follows(node.input(2))) reachEnd(slice.axis, slice.end);
      }
    } else if (node.isAnyOf("SLICE STRIDED_SLICE") && !node.attribute("ellipsis_mask") &&
               !node.attribute("new_axis_mask")) {
      const Ints starts = tflite::smallInts(node.input(1)).value_or(Ints{});
      const Ints ends = tflite::smallInts(node.input(2)).value_or(Ints{});
      for (size_t axis = 0; axis < std::min({before.size(), starts.size(), ends.size()}); ++axis) {
        reachEnd(axis, ends[axis] + (node.is("SLICE") ? starts[axis] : 0));
      }
    }
  }

  /// An optimizer may write a normalization of each token with the tokens as channels, and a 1 and a 0 for each.
  void followUniformChannels(const Node& node, NodeParts& parts) {
    if (!node.is("InstanceNormalization") || node.input(0)->rank() < 2) return;
    const Dim channels = (*node.input(0)->shape())[1];
    if (channels == (*old(node.input(0)).shape)[1]) return;
    for (Value*& operand : std::span(parts.operands).subspan(1)) {
      if (const auto fill = onnx::fillOf(operand))
        operand = onnx::filled(bench_.patch(), *fill, bench_.sizes({channels}));
    }
  }

  /// A pooling whose one window was the whole image goes on taking all of it.
  void followWholeWindow(Node* node, NodeParts& parts) {
    const Dims& before = *old(node->input(0)).shape;
    if (node->is("ConvTranspose") && node->attribute("output_shape")) {
      fail("the sizes cannot change at ", node->describe(), ": it fixes those of its result");
    }
    if (node->isAnyOf("AveragePool MaxPool") && node->outputs().size() == 1 && before.size() > 2) {
      const auto window = onnx::declaredWindow(*node, node->intsAttribute("kernel_shape"));
      const Dims& result = *old(node->output()).shape;
      if (!window || toDims(node->intsAttribute("kernel_shape")) != Dims(before.begin() + 2, before.end()) ||
          product(std::span(result).subspan(2)) != 1 ||
          std::ranges::count(node->intsAttribute("pads"), 0) != std::ssize(node->intsAttribute("pads"))) {
        return;
      }
      parts.attributes.clear();
      model_.setOperator(node, model_.findOperator({}, cat("Global", node->op().type)));
    } else if (node->isAnyOf("AVERAGE_POOL_2D MAX_POOL_2D") && before.size() == 4) {
      const Dims& result = *old(node->output()).shape;
      if (before[1] != node->intAttribute("filter_height", 0) || before[2] != node->intAttribute("filter_width", 0) ||
          result[1] != 1 || result[2] != 1) {
        return;
      }
      if (const auto now = toNumbers(std::span(*node->input(0)->shape()).subspan(1, 2))) {
        for (const char* name : {"filter_height", "stride_h"})
          parts.attributes = withAttribute(parts.attributes, name, (*now)[0]);
        for (const char* name : {"filter_width", "stride_w"})
          parts.attributes = withAttribute(parts.attributes, name, (*now)[1]);
        return;
      }
      if (node->attribute("fused_activation_function")) {
        fail("the sizes cannot stay open at ", node->describe(), ": its window is the whole image");
      }
      parts = {{node->input(0), bench_.indices({1, 2})}, {{"keep_dims", int64_t{1}}}};
      const char* version = node->input(0)->element() == ElementType::Int8 ? "v2" : "";
      model_.setOperator(node, model_.findOperator({}, node->is("MAX_POOL_2D") ? "REDUCE_MAX" : "MEAN", version));
    }
  }

  Model& model_;
  Graph* graph_;
  const std::vector<OldFacts>& old_;
  Workbench bench_;
  /// Each old shape once, and the latest last.
  std::vector<ChangedShape> seen_;
};

}  // namespace

void changeExtents(Model& model, const SizeChanges& changes) {
  inferModel(model);
  std::vector<OldFacts> old;
  for (uint32_t number = 0; number < model.valueLimit(); ++number) {
    const Value& value = *model.value(ValueId{number});
    old.push_back({value.type.shape, value.contents});
  }
  for (const SizeChange& change : changes) {
    Value* input = changedInput(model, change);
    (*input->type.shape)[change.axis] = newSize(model, change);
    input->contents.reset();
  }
  ExtentWalk(model, model.mainGraph(), old).run();
  declareChanges(model, changes);
}

}  // namespace netlathe::adapt
