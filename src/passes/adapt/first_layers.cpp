#include "passes/adapt/first_layers.h"

#include <algorithm>
#include <utility>

#include "passes/onnx/match.h"
#include "passes/permutation.h"

namespace netlathe::adapt {
namespace {

bool isPlainWeight(const Value* value) {
  constexpr uint64_t kMaxBytes = uint64_t{16} << 20;
  return value && value->constant() && value->element() == ElementType::Float32 && value->tensor->count() > 0 &&
         value->tensor->byteSize() <= kMaxBytes;
}

bool padsWindow(const Node& node) {
  const Ints& kernel = node.input(1)->tensor->dims;
  if (node.is("CONV_2D")) return node.stringAttribute("padding", "SAME") == "SAME" && kernel[1] * kernel[2] > 1;
  return node.stringAttribute("auto_pad", "").starts_with("SAME") ||
         std::ranges::any_of(node.intsAttribute("pads"), [](int64_t amount) { return amount != 0; });
}

}  // namespace

FirstLayers::FirstLayers(const Value& input) : sizes_(*input.shape()) {
  trace(input, axisRange(0, sizes_.size()), false, true, 0);
}

std::optional<FirstLayers::Layer> FirstLayers::layerOf(Node* node, const Ints& axes) {
  if (!isPlainWeight(node->input(1))) return std::nullopt;
  const Ints& dims = node->input(1)->tensor->dims;
  const auto last = static_cast<size_t>(axes.back());
  Layer layer{node, last, 1, 0, true};
  if (node->is("Conv") && dims.size() == axes.size() && dims.size() > 2 && node->intAttribute("group", 1) == 1) {
    layer = {node, static_cast<size_t>(axes[1]), 1, 0, !padsWindow(*node)};
  } else if (node->is("CONV_2D") && dims.size() == 4) {
    layer = {node, last, 3, 0, !padsWindow(*node)};
  } else if (node->isAnyOf("Gemm MatMul") && dims.size() == 2 && node->intAttribute("transA", 0) == 0) {
    if (node->intAttribute("transB", 0) == 0) std::swap(layer.weightAxis, layer.resultAxis);
    layer.takesShift =
        node->is("Gemm") && node->floatAttribute("alpha", 1) == 1 && node->floatAttribute("beta", 1) == 1;
  } else if (!node->is("FULLY_CONNECTED") || dims.size() != 2) {
    return std::nullopt;
  }
  const Value* bias = node->input(2);
  if (bias && !(isPlainWeight(bias) && bias->tensor->dims == Ints{dims[layer.resultAxis]})) layer.takesShift = false;
  return layer;
}

void FirstLayers::trace(const Value& value, const Ints& axes, bool isPadded, bool isLinear, int depth) {
  constexpr int kMaxDepth = 6;
  for (const auto& [node, index] : value.uses()) {
    if (node->has(kReadsShapeOnly)) continue;
    if (index == 0 && axes.size() > 2 && !channelAxis_) {
      if (node->isAnyOf("Conv ConvInteger QLinearConv")) channelAxis_ = static_cast<size_t>(axes[1]);
      if (node->isAnyOf("CONV_2D DEPTHWISE_CONV_2D")) channelAxis_ = static_cast<size_t>(axes.back());
    }
    if (auto layer = index == 0 && isLinear && !axes.empty() ? layerOf(node, axes) : std::nullopt) {
      layer->takesShift = layer->takesShift && !isPadded;
      layers_.push_back(*layer);
      continue;
    }
    const bool goesOn = depth < kMaxDepth && node->output() && node->output()->rank() == axes.size();
    const std::optional<Ints> permutation = permutationOf(node);
    const bool pads = node->is("PAD") || (node->is("Pad") && onnx::padFill(*node) == 0.0);
    const bool keepsLinear = goesOn && index == 0 && (permutation || pads || node->is("Identity"));
    areAll_ = areAll_ && keepsLinear;
    if (keepsLinear ||
        (goesOn && !channelAxis_ && (node->has(kElementwise) || node->has(kBroadcasting) || node->has(kQuantizes)))) {
      trace(*node->output(), permutation ? permuted(axes, *permutation) : axes, isPadded || pads,
            isLinear && keepsLinear, depth + 1);
    }
  }
}

void FirstLayers::foldInto(Workbench& bench, const Layer& layer, const ChannelSteps& steps) {
  Node* node = layer.node;
  const Ints dims = node->input(1)->tensor->dims;
  const std::vector<double> old = node->input(1)->tensor->load().toDoubles();
  const auto strideOf = [&dims](size_t axis) {
    return static_cast<size_t>(*checkedCount(std::span(dims).subspan(axis + 1)));
  };
  const size_t channelStride = strideOf(layer.weightAxis);
  const size_t resultStride = strideOf(layer.resultAxis);
  const auto channels = static_cast<size_t>(dims[layer.weightAxis]);
  std::vector<double> weights(old.size());
  std::vector<double> bias(static_cast<size_t>(dims[layer.resultAxis]));
  if (!steps.mean.empty() && node->input(2)) bias = node->input(2)->tensor->load().toDoubles();
  for (size_t at = 0; at < old.size(); ++at) {
    const size_t channel = at / channelStride % channels;
    const double weight = steps.deviation.empty() ? old[at] : old[at] / steps.deviation[channel];
    weights[steps.reverses ? at - (channel * channelStride) + ((channels - 1 - channel) * channelStride) : at] = weight;
    if (!steps.mean.empty()) bias[at / resultStride % bias.size()] -= weight * steps.mean[channel];
  }
  Values operands = node->inputList();
  operands[1] = bench.patch().constant(Array::fromDoubles(ElementType::Float32, dims, weights), operands[1]->name);
  if (!steps.mean.empty()) {
    operands.resize(std::max<size_t>(operands.size(), 3));
    operands[2] = bench.patch().constant(Array::fromDoubles(ElementType::Float32, {std::ssize(bias)}, bias));
  }
  bench.model().setInputs(node, std::move(operands));
}

ChannelSteps FirstLayers::fold(Workbench& bench, size_t axis, ChannelSteps steps) const {
  const auto sumsChannels = [&](const Layer& layer) {
    const int64_t count = layer.node->input(1)->tensor->dims[layer.weightAxis];
    const size_t given = std::max(steps.mean.size(), steps.deviation.size());
    return layer.summedAxis == axis &&
           (sizes_[axis] == count || (!sizes_[axis].isNumber() && std::cmp_equal(given, count)));
  };
  if (!areAll_ || layers_.empty() || !std::ranges::all_of(layers_, sumsChannels)) return steps;
  ChannelSteps left;
  // The zeros around an image stand for the mean, so there it must be gone before the layer.
  if (!std::ranges::all_of(layers_, &Layer::takesShift)) left.mean = std::exchange(steps.mean, {});
  if (steps.reverses) std::ranges::reverse(left.mean);
  if (!steps.reverses && steps.mean.empty() && steps.deviation.empty()) return left;
  for (const Layer& layer : layers_) foldInto(bench, layer, steps);
  return left;
}

}  // namespace netlathe::adapt
