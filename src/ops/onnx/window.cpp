#include "ops/onnx/window.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "base/limits.h"
#include "ops/onnx/layer_support.h"

namespace netlathe::onnx {
namespace {

enum class WindowKind : uint8_t { Convolution, Transposed, Pooling };
enum class AutoPad : uint8_t { None, SameUpper, SameLower };

/// All that a node's attributes say about its window.
struct WindowRule {
  Window window;
  WindowKind kind;
  AutoPad autoPad;
  bool ceilMode;
  Ints outputPadding;
  /// Empty unless a transposed convolution states its result's spatial sizes.
  Ints outputSizes;
};

WindowKind windowKindOf(const Node& node) {
  const std::string_view type = node.op().type;
  if (type == "ConvTranspose" || type == "MaxUnpool") return WindowKind::Transposed;
  return type.ends_with("Pool") ? WindowKind::Pooling : WindowKind::Convolution;
}

/// The bound keeps every product of two entries within 64 bits.
bool isWindowList(const Ints& list, size_t size, int64_t least) {
  constexpr int64_t kLargest = int64_t{1} << 30;
  return list.size() == size &&
         std::ranges::all_of(list, [&](int64_t entry) { return entry >= least && entry <= kLargest; });
}

/// Runtimes take an empty list for an absent one.
Ints windowList(const Node& node, std::string_view name, size_t size, int64_t fallback) {
  Ints list = node.intsAttribute(name);
  if (list.empty()) list.resize(size, fallback);
  return list;
}

Ints kernelOfNode(const Node& node) {
  Ints kernel = node.intsAttribute("kernel_shape");
  const Value* weights = windowWeights(node);
  if (!kernel.empty() || knownRank(weights).value_or(0) < 3) return kernel;
  return toNumbers(std::span(*weights->shape()).subspan(2)).value_or(Ints{});
}

std::optional<WindowRule> windowRuleOf(const Node& node, Ints kernel) {
  std::optional<Window> window = declaredWindow(node, std::move(kernel));
  if (!window) return std::nullopt;
  const size_t rank = window->rank();
  WindowRule rule{std::move(*window),
                  windowKindOf(node),
                  AutoPad::None,
                  node.intAttribute("ceil_mode", 0) == 1,
                  windowList(node, "output_padding", rank, 0),
                  node.intsAttribute("output_shape")};
  if (rule.outputSizes.size() == rank + 2)
    rule.outputSizes.erase(rule.outputSizes.begin(), rule.outputSizes.begin() + 2);
  if (!isWindowList(rule.outputPadding, rank, 0)) return std::nullopt;
  if (!rule.outputSizes.empty() && !isWindowList(rule.outputSizes, rank, 1)) return std::nullopt;

  const std::string_view autoPad = node.stringAttribute("auto_pad", "");
  if (autoPad.empty() || autoPad == "NOTSET") return rule;
  std::ranges::fill(rule.window.pads, 0);
  if (autoPad == "VALID") return rule;
  if (autoPad != "SAME_UPPER" && autoPad != "SAME_LOWER") return std::nullopt;
  rule.autoPad = autoPad == "SAME_UPPER" ? AutoPad::SameUpper : AutoPad::SameLower;
  return rule;
}

int64_t paddingAlong(const Window& window, size_t axis) {
  return window.pads[axis] + window.pads[window.rank() + axis];
}

/// The size of a transposed convolution's result before padding is taken off.
Dim uncroppedSize(const WindowRule& rule, size_t axis, Dim size) {
  return (size - 1) * rule.window.strides[axis] + rule.window.extent(axis) + rule.outputPadding[axis];
}

Dim transposedSize(const WindowRule& rule, size_t axis, Dim size) {
  if (!rule.outputSizes.empty()) return rule.outputSizes[axis];
  if (rule.autoPad == AutoPad::None) return uncroppedSize(rule, axis, size) - paddingAlong(rule.window, axis);
  // Where the kernel is shorter than the stride, ONNX Runtime gives less than the specification does.
  const int64_t stride = rule.window.strides[axis];
  return rule.window.extent(axis) + rule.outputPadding[axis] < stride ? Dim::unknown() : size * stride;
}

Dim pooledSize(const WindowRule& rule, size_t axis, Dim size) {
  const Window& window = rule.window;
  const int64_t stride = window.strides[axis];
  if (rule.ceilMode) {
    // A last window that would start in the end padding is dropped.
    const int64_t overhang = window.pads[window.rank() + axis] - window.extent(axis);
    if (overhang >= 0) return Dim::unknown();
    return ceilDivide(size + window.pads[axis] + std::min<int64_t>(overhang + stride, 0), stride);
  }
  // ONNX Runtime rounds toward zero, so an operand that is slightly too small still gives one position.
  const Dim slack = size + paddingAlong(window, axis) - window.extent(axis);
  if (provablyAtMost(1 - stride, slack)) return maximum(windowPositions(window, axis, size), 1);
  return truncatedDivide(slack, stride) + 1;
}

Dim windowedSize(const WindowRule& rule, size_t axis, Dim size) {
  if (rule.kind == WindowKind::Transposed) return transposedSize(rule, axis, size);
  const bool pools = rule.kind == WindowKind::Pooling;
  if (rule.autoPad == AutoPad::None) {
    return pools ? pooledSize(rule, axis, size) : windowPositions(rule.window, axis, size);
  }
  // ONNX Runtime pads a pooling window as if it were not dilated.
  if (pools && rule.window.extent(axis) != rule.window.kernel[axis]) return Dim::unknown();
  return ceilDivide(size, rule.window.strides[axis]);
}

std::optional<Window> withExplicitPads(const WindowRule& rule, std::span<const Dim> sizes) {
  Window window = rule.window;
  if (rule.autoPad == AutoPad::None && rule.outputSizes.empty()) return window;
  for (size_t axis = 0; axis < window.rank(); ++axis) {
    const Dim result = windowedSize(rule, axis, sizes[axis]);
    const Dim needed = rule.kind == WindowKind::Transposed
                           ? uncroppedSize(rule, axis, sizes[axis]) - result
                           : (result - 1) * window.strides[axis] + window.extent(axis) - sizes[axis];
    if (!needed.isNumber()) return std::nullopt;
    // Given two or more elements to spare, some runtimes skip the first and others the last.
    if (needed.number() < -1 && rule.kind != WindowKind::Transposed) return std::nullopt;
    const int64_t total = std::max<int64_t>(needed.number(), 0);
    window.pads[axis] = rule.autoPad == AutoPad::SameUpper ? total / 2 : total - (total / 2);
    window.pads[window.rank() + axis] = total - window.pads[axis];
  }
  return window;
}

/// Convolution refuses an operand smaller than its kernel. Pooling refuses an empty one, unless the batch is empty.
void requireWindowFits(InferContext& context, const WindowRule& rule, size_t axis, Dim batch, Dim size) {
  if (rule.kind == WindowKind::Convolution && rule.autoPad == AutoPad::None) {
    context.requireAtLeast(size, rule.window.extent(axis) - paddingAlong(rule.window, axis));
  } else if (rule.kind == WindowKind::Pooling && provablyAtMost(1, batch)) {
    context.requireAtLeast(size, 1);
  }
}

}  // namespace

const Value* windowWeights(const Node& node) {
  const std::string_view type = node.op().type;
  if (type.find("Conv") == std::string_view::npos) return nullptr;
  return node.input(type == "QLinearConv" ? 3 : 1);
}

std::optional<Window> declaredWindow(const Node& node, Ints kernel) {
  const size_t rank = kernel.size();
  Window window{std::move(kernel), windowList(node, "strides", rank, 1), windowList(node, "dilations", rank, 1),
                windowList(node, "pads", 2 * rank, 0)};
  const bool isValid = rank > 0 && rank <= kMaxRank && isWindowList(window.kernel, rank, 1) &&
                       isWindowList(window.strides, rank, 1) && isWindowList(window.dilations, rank, 1) &&
                       isWindowList(window.pads, 2 * rank, 0);
  return isValid ? std::optional(std::move(window)) : std::nullopt;
}

Dim windowPositions(const Window& window, size_t axis, Dim size) {
  return floorDivide(size + paddingAlong(window, axis) - window.extent(axis), window.strides[axis]) + 1;
}

std::optional<Window> windowOf(const Node& node) {
  const std::optional<WindowRule> rule = windowRuleOf(node, kernelOfNode(node));
  if (!rule) return std::nullopt;
  const size_t rank = rule->window.rank() + 2;
  if (knownRank(node.input(0)).value_or(rank) != rank) return std::nullopt;
  Dims sizes;
  for (size_t axis = 2; axis < rank; ++axis) sizes.push_back(sizeAlong(node.input(0), static_cast<int64_t>(axis)));
  return withExplicitPads(*rule, sizes);
}

std::optional<Dims> inferWindowed(InferContext& context, std::optional<Dims> input, Dim channels) {
  const std::optional<WindowRule> rule = windowRuleOf(context.node(), kernelOfNode(context.node()));
  if (!input && rule) input = Dims(rule->window.rank() + 2, Dim::unknown());
  if (!input || input->size() < 3 || (rule && input->size() != rule->window.rank() + 2)) return std::nullopt;
  Dims result{input->front(), channels};
  for (size_t axis = 0; axis + 2 < input->size(); ++axis) {
    const Dim size = (*input)[axis + 2];
    if (rule && !size.isUnknown()) requireWindowFits(context, *rule, axis, input->front(), size);
    const Dim found = rule ? windowedSize(*rule, axis, size) : Dim::unknown();
    result.push_back(provablyAtMost(found, -1) ? Dim::unknown() : found);
  }
  return result;
}

bool dropsLastWindow(const Node& node) {
  if (node.isOpaque() || node.version() >= kFirstToDropWindows || node.intAttribute("ceil_mode", 0) == 0) return false;
  const auto window = node.input(0)->shape() && node.output()->shape() ? windowOf(node) : std::nullopt;
  const size_t count = window ? window->kernel.size() : 0;
  for (size_t axis = 0; axis < count && node.input(0)->rank() == count + 2; ++axis) {
    const Dim roundedUp = (*node.input(0)->shape())[axis + 2] + (window->strides[axis] - 1);
    const Dim counted = windowPositions(*window, axis, roundedUp);
    if (counted.isNumber() && counted != (*node.output()->shape())[axis + 2]) return true;
  }
  return false;
}

WindowedResult prepareWindowed(EvalContext& context, const Reals& x, const Ints& kernel, int64_t channels) {
  const Ints stated = context.node().intsAttribute("kernel_shape", kernel);
  const std::optional<WindowRule> rule = windowRuleOf(context.node(), stated);
  if (!rule || x.rank() != stated.size() + 2 || (!kernel.empty() && kernel != stated)) {
    decline("the window's attributes are invalid");
  }
  const Dims sizes = toDims(std::span(x.dims).subspan(2));
  std::optional<Window> window = withExplicitPads(*rule, sizes);
  if (!window) decline("runtimes disagree on this automatic padding");
  Dims dims{x.dims[0], channels};
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    dims.push_back(windowedSize(*rule, axis, sizes[axis]));
    const bool fits = rule->kind == WindowKind::Transposed || rule->ceilMode ||
                      provablyAtMost(1, windowPositions(*window, axis, sizes[axis]));
    if (!fits || sizes[axis] == 0 || dims.back() == 0) decline("the window does not fit in the operand");
  }
  WindowedResult result{std::move(*window), realResult(context, resultSizes(dims))};
  const int64_t taps = checkedCount(stated).value_or(-1);
  spendOnLoops(context, {taps, kStepsPerTap});
  const Reals& visited = rule->kind == WindowKind::Transposed ? x : result.y;
  spendOnLoops(context, {visited.dims[0], visited.dims[1], visited.countFrom(2), taps});
  return result;
}

}  // namespace netlathe::onnx
