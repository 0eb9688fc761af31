#include "rewrite/trial.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ir/traversal.h"
#include "kernels/cast.h"

namespace netlathe {
namespace {

constexpr EvalLimits kTrialLimits{.resultElements = int64_t{1} << 22, .steps = uint64_t{1} << 27};
/// Handling an element takes about as long as this many multiply-adds.
constexpr uint64_t kStepsPerElement = 8;
/// Enough for a size that the model divides by 2^12.
constexpr int kMaxDoublings = 12;

[[noreturn]] void rejectSizes() { throw Inconclusive("no small sizes fit it"); }

int64_t clampTo(int64_t number, Interval bounds) { return std::max(bounds.min, std::min(number, bounds.max)); }

Values neededBy(const Node& node) {
  Values needed = capturedValues(node);
  needed.insert(needed.end(), node.inputs().begin(), node.inputs().end());
  std::erase(needed, nullptr);
  return needed;
}

}  // namespace

const Datum& Trial::valueOf(const Value* value) {
  std::vector<const Value*> pending{value};
  while (!pending.empty()) {
    const Value* next = pending.back();
    const size_t depth = pending.size();
    if (values_.contains(next)) {
      pending.pop_back();
    } else if (!region_.contains(next->producer())) {
      if (next->producer()) border_.push_back(next);
      values_.emplace(next, makeUp(*next));
    } else {
      for (const Value* operand : neededBy(*next->producer())) {
        if (!values_.contains(operand)) pending.push_back(operand);
      }
      if (pending.size() == depth) run(*next->producer());
    }
  }
  return values_.at(value);
}

double Trial::largestMagnitude() const {
  double largest = 0;
  for (const auto& [value, datum] : values_) {
    if (!datum.array || !isFloat(datum.array->type())) continue;
    for (const double element : datum.array->toDoubles()) {
      if (std::isfinite(element)) largest = std::max(largest, std::abs(element));
    }
  }
  return largest;
}

void Trial::run(const Node& node) {
  requireAffordable(node);
  std::vector<Datum> operands;
  for (const Value* operand : node.inputs()) operands.push_back(operand ? values_.at(operand) : Datum{});
  Bindings captured;
  for (const Value* value : capturedValues(node)) captured.emplace(value, values_.at(value));
  std::vector<Datum> results;
  try {
    results = evaluateNode(node, operands, kTrialLimits, std::move(captured));
  } catch (const Declined&) {
    throw Inconclusive(cat("the evaluator declines ", node.op().definition ? node.op().type : "an operator"));
  }
  for (size_t index = 0; index < results.size(); ++index) {
    if (!node.output(index)) continue;
    learnSymbols(*node.output(index), results[index]);
    values_[node.output(index)] = std::move(results[index]);
  }
}

void Trial::requireAffordable(const Node& node) {
  if (const OpDef* definition = node.op().definition; definition && definition->multiplyAdds && !node.malformed) {
    steps_ += static_cast<uint64_t>(std::max<int64_t>(numberFor(definition->multiplyAdds(node)).value_or(0), 0));
  }
  for (const Value* result : node.outputs()) {
    if (result && result->shape()) spend(std::max<int64_t>(numberFor(product(*result->shape())).value_or(0), 0));
  }
}

void Trial::spend(int64_t elements) {
  if (elements > kTrialLimits.resultElements) throw TooLargeToTry();
  steps_ += static_cast<uint64_t>(elements) * kStepsPerElement;
  if (steps_ > kTrialLimits.steps) throw TooLargeToTry();
}

/// A number that depends on data is whatever the node gave. One that was made up for it earlier must agree.
void Trial::learnSymbols(const Value& value, const Datum& datum) {
  if (!datum.array) return;
  const auto learn = [this](const Dims& dims, const Ints& numbers) {
    for (size_t index = 0; index < std::min(dims.size(), numbers.size()); ++index) {
      const Dim dim = dims[index];
      if (!dim.dependsOnData()) continue;
      if (symbolsOf(dim) == Dims{dim}) symbols_.emplace(dim.polynomial(), numbers[index]);
      const bool agrees = numberFor(dim).value_or(numbers[index]) == numbers[index];
      if (!agrees || clampTo(numbers[index], dim.bounds()) != numbers[index]) rejectSizes();
    }
  };
  if (value.shape()) learn(*value.shape(), datum.array->dims());
  if (value.contents) learn(*value.contents, datum.array->toInts());
}

Datum Trial::makeUp(const Value& value) {
  if (const Tensor* tensor = value.constant()) {
    spend(tensor->count());
    return Datum::tensor(tensor->load());
  }
  if (!value.type.isTensor() || !isReal(value.element())) throw Inconclusive("an operand is no tensor of a known type");
  if (!value.shape()) throw Inconclusive("the rank of an operand is unknown");
  Ints dims;
  for (const Dim size : *value.shape()) dims.push_back(choose(size, true));
  spend(checkedCount(dims).value_or(INT64_MAX));
  if (!value.contents) return Datum::tensor(randomArray(value.element(), std::move(dims)));
  Ints elements;
  for (const Dim element : *value.contents) elements.push_back(choose(element, !element.dependsOnData()));
  return Datum::tensor(Array::fromInts(value.element(), std::move(dims), elements));
}

Array Trial::randomArray(ElementType type, Ints dims) {
  constexpr int64_t kFineSteps = int64_t{1} << 40;
  const bool holdsFloats = isFloat(type);
  Interval range{-2 * kFineSteps, 2 * kFineSteps};
  if (!holdsFloats) {
    const Interval allowed{integerRange(type).min, integerRange(type).max};
    range = {clampTo(ranges_.integers.min, allowed), clampTo(ranges_.integers.max, allowed)};
  }
  std::vector<double> elements(static_cast<size_t>(checkedCount(dims).value_or(0)));
  for (double& element : elements) element = static_cast<double>(draw(range)) / (holdsFloats ? kFineSteps : 1.0);
  return Array::fromDoubles(type, std::move(dims), elements);
}

/// Gives a number to each symbol of `dim` that has none. They grow until a size is not 0, which would show little.
int64_t Trial::choose(Dim dim, bool isSize) {
  Dims fresh = symbolsOf(dim);
  std::erase_if(fresh, [this](Dim symbol) { return symbols_.contains(symbol.polynomial()); });
  for (const Dim symbol : fresh) {
    const bool countsThings = isSize || (symbol.bounds().min >= 0 && symbol.bounds().max > 1);
    symbols_[symbol.polynomial()] = clampTo(draw(countsThings ? ranges_.sizes : ranges_.integers), symbol.bounds());
  }
  const int64_t least = clampTo(ranges_.sizes.min, dim.bounds());
  for (int doubling = 0; isSize && doubling < kMaxDoublings && numberFor(dim).value_or(least) < least; ++doubling) {
    for (const Dim symbol : fresh) {
      int64_t& number = symbols_[symbol.polynomial()];
      number = clampTo(checkedAdd(number, number).value_or(number), symbol.bounds());
    }
  }
  const std::optional<int64_t> number = numberFor(dim);
  if (!number || clampTo(*number, dim.bounds()) != *number) rejectSizes();
  return *number;
}

std::optional<int64_t> Trial::numberFor(Dim dim) const {
  return substitute(dim, [this](Dim symbol) {
    const auto found = symbols_.find(symbol.polynomial());
    return found == symbols_.end() ? std::nullopt : std::optional(found->second);
  });
}

/// A linear congruential generator with Knuth's constants, whose high bits are the good ones.
int64_t Trial::draw(Interval range) {
  state_ = (state_ * 6364136223846793005U) + 1442695040888963407U;
  return range.min + static_cast<int64_t>((state_ >> 20U) % static_cast<uint64_t>(range.max - range.min + 1));
}

}  // namespace netlathe
