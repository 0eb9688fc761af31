#pragma once

// What the graph alone tells about a model's activations.

#include <span>
#include <vector>

#include "passes/quantize/weights.h"

namespace netlathe::quantize {

struct Anatomy {
  /// It has a cache of keys and values, and so mostly runs on one position.
  bool decodes = false;
  /// Its residual sums are never normalized, and so a few positions may grow far beyond all others.
  bool hasOpenResiduals = false;
  bool hasTables = false;
  /// Most of its weights are those of products and tables.
  bool isMostlyProducts = false;

  /// Whether one range for all positions of a tensor would drown most of them.
  bool needsLocalRanges() const { return decodes || (hasOpenResiduals && hasTables); }
};

Anatomy studyAnatomy(const Model& model, std::span<const Weight> weights);

/// The typical magnitude of each of the `channels` of a value that a normalization gives; otherwise empty.
std::vector<float> normalizedMagnitudes(const Value* value, size_t channels);

/// Whether its result reaches an output of the model with no weights between.
bool isLastLayer(const Node& layer);

}  // namespace netlathe::quantize
