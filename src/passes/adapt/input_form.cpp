// Puts the nodes in front of an input that turn what a caller has into what the model takes.

#include <algorithm>
#include <cmath>

#include "analysis/inference.h"
#include "base/error.h"
#include "passes/adapt/first_layers.h"
#include "passes/adapt/ports.h"
#include "passes/finish.h"
#include "passes/interface.h"
#include "passes/permutation.h"

namespace netlathe {
namespace adapt {
namespace {

/// The axis of the channels in that layout.
size_t channelsInLayout(const std::string& layout, const Value& input) {
  static const Strings kLayouts{"nchw", "nhwc", "chw", "hwc", "ncdhw", "ndhwc", "ncw", "nwc"};
  if (std::ranges::count(kLayouts, layout) == 0) {
    failUsage("--input-layout takes one of ", join(kLayouts), ", not ", quote(layout));
  }
  if (layout.size() != input.rank()) {
    fail("the input ", quote(input.name), " is ", input.type.toString(), ", so its layout cannot be ", layout);
  }
  return layout.find('c');
}

/// Without a convolution that tells, the channels are the axis that has as many as were given, or few.
size_t guessChannelAxis(const Value& input, const InputForm& form) {
  constexpr int64_t kMostColours = 4;
  const Dims& sizes = *input.shape();
  const size_t last = sizes.size() - 1;
  const size_t first = form.layout.empty() ? std::min<size_t>(1, last) : size_t{form.layout[0] == 'n'};
  // Asking for one layout suggests that the model has the other.
  std::vector<size_t> axes{first, last};
  if (!form.layout.empty() && form.layout.back() != 'c') std::swap(axes[0], axes[1]);
  if (form.layout.empty() && sizes.size() == 3) axes.push_back(0);
  const size_t given = std::max(form.mean.size(), form.deviation.size());
  const auto found = std::ranges::find_if(
      axes, [&](size_t axis) { return given > 1 ? sizes[axis] == given : provablyAtMost(sizes[axis], kMostColours); });
  return found == axes.end() ? axes[0] : *found;
}

/// Empty if every number is `neutral`.
std::vector<double> forEachChannel(std::vector<double> numbers, double neutral, const Value& input, size_t axis) {
  if (std::ranges::count(numbers, neutral) == std::ssize(numbers)) return {};
  if (!isFloat(input.element())) {
    fail("the input ", quote(input.name), " is ", input.type.toString(), ", so it has no mean or deviation");
  }
  const Dim channels = (*input.shape())[axis];
  if (numbers.size() > 1 && provablyDifferent(channels, numbers.size())) {
    fail("the input ", quote(input.name), " has ", channels.toString(), " channels, but ", numbers.size(),
         " numbers were given");
  }
  constexpr int64_t kMostRepeats = 1 << 16;
  if (numbers.size() == 1 && provablyAtMost(channels, kMostRepeats) && channels.isNumber()) {
    numbers.resize(static_cast<size_t>(channels.number()), numbers[0]);
  }
  return numbers;
}

Value* channelConstant(Workbench& bench, const Value& x, size_t axis, std::vector<double> numbers) {
  Ints dims(*x.rank() - axis, 1);
  if (std::ranges::count(numbers, numbers[0]) == std::ssize(numbers)) {
    dims.clear();
    numbers.resize(1);
  } else {
    dims[0] = std::ssize(numbers);
  }
  return bench.patch().constant(Array::fromDoubles(x.element(), std::move(dims), numbers));
}

Value* reverseChannels(Workbench& bench, Value* x, size_t axis) {
  Ints order = axisRange(0, static_cast<size_t>((*x->shape())[axis].number()));
  std::ranges::reverse(order);
  return bench.add(bench.isOnnx() ? "Gather" : "GATHER", {x, bench.indices(order)},
                   {{"axis", static_cast<int64_t>(axis)}});
}

/// Those that take narrow indices as they are, so that no wide integer is left.
void passIndicesDirectly(Model& model, const Value& wide, Value* narrow) {
  if (narrow->element() != ElementType::Int32 || wide.element() != ElementType::Int64) return;
  for (const Use& use : std::vector(wide.uses().begin(), wide.uses().end())) {
    if (use.index == 1 && use.node->isAnyOf("Gather GatherElements ScatterElements GatherBlockQuantized GATHER")) {
      model.setInput(use.node, 1, narrow);
    }
  }
}

}  // namespace
}  // namespace adapt

void changeInputForm(Model& model, const InputForm& form, bool exact) {
  using namespace adapt;
  prepareModel(model);
  inferModel(model);
  Value* input = findInput(model, form.input);
  const auto refuse = [input](std::string_view why) {
    fail("the input ", quote(input->name), ' ', why, ", so it cannot change");
  };
  if (!input->type.isTensor()) refuse("is not a tensor");
  if (input->tensor) refuse("has a default");
  if (input->isOutput()) refuse("is also an output");
  if (input->type.quantization) refuse("is quantized");

  Workbench bench(model, model.mainGraph());
  size_t axis = 0;
  Ints toOwnLayout;
  ChannelSteps steps;
  if (!form.layout.empty() || form.reversesChannels || !form.mean.empty() || !form.deviation.empty()) {
    if (input->rank().value_or(0) == 0) refuse("has no known axes");
    const size_t wanted = form.layout.empty() ? 0 : channelsInLayout(form.layout, *input);
    const FirstLayers layers(*input);
    axis = layers.channelAxis().value_or(guessChannelAxis(*input, form));
    constexpr int64_t kMostReversed = 1 << 16;
    const Dim channels = (*input->shape())[axis];
    if (form.reversesChannels && !(channels.isNumber() && channels.number() <= kMostReversed)) {
      fail("the input ", quote(input->name), " has no fixed number of channels; give it with --input-shape");
    }
    steps = {form.reversesChannels, forEachChannel(form.mean, 0, *input, axis),
             forEachChannel(form.deviation, 1, *input, axis)};
    const bool areAlike = steps.mean.empty() || steps.deviation.empty() || steps.mean.size() == steps.deviation.size();
    if (!exact && areAlike) steps = layers.fold(bench, axis, std::move(steps));
    if (!form.layout.empty() && wanted != axis) {
      toOwnLayout = axisRange(0, *input->rank());
      toOwnLayout.erase(toOwnLayout.begin() + static_cast<ptrdiff_t>(wanted));
      toOwnLayout.insert(toOwnLayout.begin() + static_cast<ptrdiff_t>(axis), static_cast<int64_t>(wanted));
    }
  }

  Value* old = model.addUndefined(model.mainGraph(), {});
  old->type = input->type;
  model.replaceUses(input, old);
  Declaration declaration = *input->declaration;
  if (form.element != ElementType::Undefined) input->type.element = declaration.type->element = form.element;
  if (!toOwnLayout.empty()) {
    input->type.shape = permuted(*input->shape(), inverted(toOwnLayout));
    declaration.type->shape = permuted(*declaration.type->shape, inverted(toOwnLayout));
  }
  input->declaration = std::make_shared<const Declaration>(std::move(declaration));
  input->contents.reset();

  // Data moves first, while it may still be narrow.
  Value* x = toOwnLayout.empty() ? input : bench.transpose(input, toOwnLayout);
  if (steps.reverses) x = reverseChannels(bench, x, axis);
  passIndicesDirectly(model, *old, x);
  if (old->isUsed()) x = bench.cast(x, old->element());
  if (!steps.mean.empty())
    x = bench.add(bench.isOnnx() ? "Sub" : "SUB", {x, channelConstant(bench, *x, axis, steps.mean)});
  if (!steps.deviation.empty()) {
    x = bench.add(bench.isOnnx() ? "Div" : "DIV", {x, channelConstant(bench, *x, axis, steps.deviation)});
  }
  bench.commit();
  model.replaceUses(old, x);
  model.erase(old);
}

}  // namespace netlathe
