#include "passes/quantize/calibration.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "passes/quantize/forms.h"
#include "passes/quantize/samples.h"

namespace netlathe::quantize {
namespace {

/// Of the input of a product.
Channels channelsOf(const Array& x) { return {x.as<float>(), static_cast<size_t>(x.dims().back()), 1}; }

/// The columns among which errors are fed back. Their squares are what calibration holds in memory.
size_t feedbackWidth(const Plan& plan) {
  constexpr uint64_t kMostNumbers = uint64_t{128} << 20;
  constexpr size_t kNarrowest = 128;
  // With 8 bits there is less to gain.
  size_t width = plan.settings.mode == QuantizeMode::Int4 ? 2048 : 256;
  for (;; width /= 2) {
    uint64_t numbers = 0;
    for (const WeightPlan& each : plan.weights) {
      const size_t columns = each.weight.matrix.columns();
      numbers += uint64_t{columns} * std::min(columns, width);
    }
    if (numbers <= kMostNumbers || width == kNarrowest) return width;
  }
}

Watch watchInput(const Layer& layer, SeenInput& seen) {
  constexpr size_t kMostRows = 4096;
  constexpr size_t kMostWindows = 512;
  const Node* node = layer.node;
  return {node->input(0), [&seen, node, role = layer.role](const Array& x) {
            if (role == Role::Convolution) {
              const Ints kernel = node->input(1)->type.staticShape().value_or(Ints());
              seen.covariance.addWindows(x, kernel, node->intsAttribute("dilations"), kMostWindows);
            } else {
              raiseChannelPeaks(channelsOf(x), seen.peaks);
              seen.covariance.addRows(x.as<float>(), kMostRows);
            }
          }};
}

}  // namespace

Steps weighConvolutions(const Model& model, Plan& plan) {
  // Below so many multiplications for each element that is read or written, converting costs more than it saves.
  constexpr double kHeavy = 80;
  if (plan.settings.forms != QuantizedForms::Cpu) co_return;
  double products = 0;
  double elements = 0;
  std::vector<Watch> watches;
  for (const Weight& weight : findWeights(model)) {
    if (!weight.has(Role::Convolution) || !isObservable(weight) || weight.isPinned) continue;
    const Node* node = weight.layers[0].node;
    const auto columns = static_cast<double>(weight.matrix.columns());
    watches.push_back({node->input(0), [&elements](const Array& x) { elements += static_cast<double>(x.count()); }});
    watches.push_back({node->output(), [&, columns](const Array& y) {
                         elements += static_cast<double>(y.count());
                         products += static_cast<double>(y.count()) * columns;
                       }});
  }
  for (Steps runs = watchSamples(model, plan.settings, std::move(watches)); runs.step();) co_yield runs.progress();
  plan.hasHeavyConvolutions = products > kHeavy * elements;
}

Steps observeInputs(const Model& model, Plan& plan) {
  const size_t width = feedbackWidth(plan);
  std::vector<Watch> watches;
  std::unordered_map<const Value*, std::shared_ptr<SeenInput>> ofProducts;
  for (WeightPlan& each : plan.weights) {
    const Weight& weight = each.weight;
    if (each.mayBe(Scheme::Float) || !isObservable(weight)) continue;
    std::shared_ptr<SeenInput> own;
    const bool mayShare = weight.layers.size() == 1 && weight.has(Role::Product);
    std::shared_ptr<SeenInput>& seen = mayShare ? ofProducts[weight.layers[0].node->input(0)] : own;
    if (!seen) {
      const size_t columns = weight.matrix.columns();
      seen = std::make_shared<SeenInput>(SeenInput{std::vector<float>(columns), Covariance(columns, width)});
      for (const Layer& layer : weight.layers) {
        if (layer.role != Role::Table) watches.push_back(watchInput(layer, *seen));
      }
    }
    each.seen = seen;
  }
  for (Steps runs = watchSamples(model, plan.settings, std::move(watches)); runs.step();) co_yield runs.progress();
}

Steps measureRanges(const Model& model, Plan& plan) {
  std::deque<std::pair<Histogram, ActivationRange*>> histograms;
  std::vector<Watch> watches;
  const auto watchWhole = [&](const Value* value) {
    const auto [entry, isNew] = plan.ranges.try_emplace(value);
    if (!isNew) return &entry->second;
    Histogram& histogram = histograms.emplace_back(Histogram(), &entry->second).first;
    watches.push_back({value, [&histogram](const Array& x) { histogram.add({x.as<float>(), 1, x.count()}, {}); }});
    return &entry->second;
  };
  const std::vector<IntegerResult> results = findIntegerResults(model, plan);
  for (const IntegerResult& result : results) watchWhole(result.measured);
  for (WeightPlan& each : plan.weights) {
    if (!each.mayBe(Scheme::Int8Static)) continue;
    Histogram* histogram = nullptr;
    for (const Layer& layer : each.weight.layers) {
      if (layer.role == Role::Convolution) plan.convolutionRanges[layer.node] = watchWhole(layer.node->input(0));
      if (layer.role != Role::Product) continue;
      if (!histogram) histogram = &histograms.emplace_back(Histogram(), &each.input).first;
      watches.push_back(
          {layer.node->input(0), [histogram, &each](const Array& x) { histogram->add(channelsOf(x), each.factors); }});
    }
  }
  for (Steps runs = watchSamples(model, plan.settings, std::move(watches)); runs.step();) co_yield runs.progress();
  for (const auto& [histogram, range] : histograms) {
    *range = histogram.bestRange(plan.settings.forms == QuantizedForms::Symmetric);
  }
  if (!histograms.empty() && std::ranges::all_of(histograms, [](const auto& each) { return each.second->isBlind; })) {
    fail("the samples give the layers only zeros, from which no range follows; use real inputs");
  }
}

}  // namespace netlathe::quantize
