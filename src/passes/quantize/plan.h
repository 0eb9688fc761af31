#pragma once

// The schemes that each weight may take, what each costs, and which it has.

#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kernels/activation_statistics.h"
#include "passes/quantize/anatomy.h"
#include "passes/quantize/quantize.h"
#include "tensor/quantized_matrix.h"

namespace netlathe::quantize {

enum class Scheme : uint8_t { Int4Blocks, Int8Blocks, Int8Dynamic, Int8Static, Int8Weights, HalfWeights, Float };

std::string_view schemeName(Scheme scheme);

struct Choice {
  Scheme scheme = Scheme::Float;
  uint64_t bytes = 0;
  /// An estimate of the square of the relative error that it adds to the model's outputs.
  double error = 0;
  Grid grid;
  /// For a grid without blocks.
  std::vector<float> rowScales;
  QuantizedMatrix tensors;
};

/// What the samples showed of a layer's input.
struct SeenInput {
  /// By channel.
  std::vector<float> peaks;
  Covariance covariance;
};

struct WeightPlan {
  Weight weight;
  MatrixSurvey survey;
  /// From the narrowest to Float.
  std::vector<Choice> ladder;
  size_t rung = 0;

  /// Layers with the same input share it. Null without samples, and once the weight is balanced.
  std::shared_ptr<SeenInput> seen;
  /// For each channel of the input: it is divided by this, and its weights are multiplied. Empty for none.
  std::vector<float> factors;
  /// For each column after that: how much its error counts. And the sum of the squares of the layer's outputs.
  std::vector<float> importance;
  double signal = 0;
  std::shared_ptr<const Feedback> feedback;
  /// Of a product's input after the factors. Without samples, only its noise is set.
  ActivationRange input;

  const Choice& choice() const { return ladder[rung]; }
  std::vector<float> columnFactors() const;
  bool mayBe(Scheme scheme) const { return ladder[0].scheme == scheme; }
};

struct Plan {
  QuantizeSettings settings;
  Anatomy anatomy;
  /// The model's convolutions do so much with each element that integers are faster on a CPU.
  bool hasHeavyConvolutions = false;
  std::vector<WeightPlan> weights;
  /// Of the results that may be integers, and of the input of each convolution that may read them.
  std::unordered_map<const Value*, ActivationRange> ranges;
  std::unordered_map<const Node*, const ActivationRange*> convolutionRanges;

  /// The range with which a layer of the scheme Int8Static reads operand 0.
  const ActivationRange& inputRange(const WeightPlan& weight, const Layer& layer) const {
    return layer.role == Role::Convolution ? *convolutionRanges.at(layer.node) : weight.input;
  }
};

// The steps for each weight, in their order.

/// Reads the weight, and lists its schemes. Throws if it is not finite.
WeightPlan startPlan(const Plan& plan, Weight weight);
/// Chooses the factors and the feedback.
void balance(const Plan& plan, WeightPlan& weight);
/// Completes each choice. The ranges must be known.
void prepareChoices(const Plan& plan, WeightPlan& weight, const std::shared_ptr<StripeCache>& cache);

/// Whether samples can show the inputs of its layers.
bool isObservable(const Weight& weight);

struct Widening {
  size_t weight = 0;
  size_t rung = 0;
};

/// Every step up from the present rungs, from the one that saves the most error for its bytes.
std::vector<Widening> rankWidenings(const Plan& plan);

/// Takes the best of those that the mode's allowance of bytes pays for.
void spendAllowance(Plan& plan);

}  // namespace netlathe::quantize
