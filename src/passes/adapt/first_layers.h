#pragma once

// The layers that read an input, and what their weights can do for it.

#include <optional>
#include <vector>

#include "passes/adapt/workbench.h"

namespace netlathe::adapt {

/// What happens to each channel on its way in, in this order. The numbers are for the channels after a reversal.
struct ChannelSteps {
  bool reverses = false;
  /// Each is empty, or has a number for every channel.
  std::vector<double> mean;
  std::vector<double> deviation;
};

class FirstLayers {
 public:
  /// The input has an inferred rank.
  explicit FirstLayers(const Value& input);

  /// The axis of the input that a convolution takes for its channels.
  std::optional<size_t> channelAxis() const { return channelAxis_; }

  /// Moves what it can into the weights, and returns the steps that are left to nodes.
  ChannelSteps fold(Workbench& bench, size_t axis, ChannelSteps steps) const;

 private:
  struct Layer {
    Node* node;
    /// Of the input, and of the weights.
    size_t summedAxis;
    size_t weightAxis;
    size_t resultAxis;
    /// It adds no zeros around the input, and has a place for a bias.
    bool takesShift;
  };

  /// Axis i of `value` is axis axes[i] of the input. Past any node that is not linear, it only looks for channels.
  void trace(const Value& value, const Ints& axes, bool isPadded, bool isLinear, int depth);
  static std::optional<Layer> layerOf(Node* node, const Ints& axes);
  static void foldInto(Workbench& bench, const Layer& layer, const ChannelSteps& steps);

  std::vector<Layer> layers_;
  std::optional<size_t> channelAxis_;
  Dims sizes_;
  /// Nothing else sees the input's elements.
  bool areAll_ = true;
};

}  // namespace netlathe::adapt
