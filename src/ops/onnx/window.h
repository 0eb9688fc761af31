#pragma once

// The geometry of convolution and pooling, whose operand 0 has sizes [batch, channel, spatial axes...].

#include <optional>

#include "ir/eval_context.h"
#include "ir/infer_context.h"
#include "kernels/sliding_window.h"

namespace netlathe::onnx {

/// The window of a convolution, a transposed convolution or a pooling node, with defaults filled in and with the
/// pads that `auto_pad` or `output_shape` stand for. `ceil_mode` is not part of it. Nothing if an attribute is
/// invalid, if the pads depend on a size that is not a number, or if runtimes disagree on them.
std::optional<Window> windowOf(const Node& node);

/// The operand that holds a convolution's weights; null for pooling.
const Value* windowWeights(const Node& node);

/// What the attributes say of a window with this kernel, without regard to `auto_pad`. Nothing if one is invalid.
std::optional<Window> declaredWindow(const Node& node, Ints kernel);

/// How many positions a window without `auto_pad` or `ceil_mode` takes along a spatial axis of `size`.
Dim windowPositions(const Window& window, size_t axis, Dim size);

/// Before this version of a pooling, ONNX's checker counts a window that runtimes drop.
inline constexpr int kFirstToDropWindows = 22;

/// Whether `ceil_mode` gives a last window that starts past the data, which runtimes drop and the checker counts.
bool dropsLastWindow(const Node& node);

/// The sizes of the result, whose axis 1 has `channels`. It also records what the node demands of its operand.
std::optional<Dims> inferWindowed(InferContext& context, std::optional<Dims> input, Dim channels);

struct WindowedResult {
  Window window;
  /// Zeros of the result's sizes.
  Reals y;
};

/// For a kernel. `kernel` is empty for pooling. Pays for visiting each tap of each element of the result.
WindowedResult prepareWindowed(EvalContext& context, const Reals& x, const Ints& kernel, int64_t channels);

}  // namespace netlathe::onnx
