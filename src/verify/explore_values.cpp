// The runs that the values of the inputs call for: flags, and outputs that would otherwise say nothing.

#include <algorithm>
#include <cmath>

#include "verify/explorer.h"
#include "verify/input_uses.h"

namespace netlathe {
namespace {

constexpr size_t kMostChoiceRuns = 12;
constexpr size_t kMostRefusedChoices = 3;
constexpr double kFaint = 1e-3;

/// What one output has held so far.
class OutputRecord {
 public:
  void add(const Tensors& tensors) {
    std::vector<double> numbers;
    for (const Array& array : tensors) {
      for (const std::string& text : array.strings()) numbers.push_back(static_cast<uint32_t>(hashOfText(text)));
      const bool isReal = isFloat(array.type()) || isInteger(array.type()) || array.type() == ElementType::Bool;
      const std::vector<double> more =
          isReal ? array.toDoubles() : std::vector<double>(array.bytes().begin(), array.bytes().end());
      numbers.insert(numbers.end(), more.begin(), more.end());
    }
    if (numbers.empty()) return;
    isEmpty_ = false;
    const auto isFinite = [](double number) { return std::isfinite(number); };
    if (std::ranges::none_of(numbers, isFinite)) return;
    ++runs_;
    for (const double number : numbers) isFaint_ = isFaint_ && !(std::abs(number) > kFaint);
    if (first_.empty()) first_ = numbers;
    for (size_t index = 0; index < numbers.size() && !varies_; ++index) {
      const double earlier = first_[index % first_.size()];
      varies_ = numbers[index] != earlier && !(std::isnan(earlier) && std::isnan(numbers[index]));
    }
  }

  /// As the map of a detector that has found nothing, which is mostly rounding error.
  bool isFaint() const { return isFaint_; }
  bool needsMore() const { return isFaint_ || !varies_; }

  /// Why it says nothing about the model; null if it does say something.
  const char* defect() const {
    if (isEmpty_) return "empty";
    if (first_.empty()) return "not finite";
    const auto isOther = [&](double number) { return number != first_[0]; };
    const bool isFraction = first_.size() == 1 && first_[0] != std::floor(first_[0]);
    return varies_ || (runs_ == 1 && (isFraction || std::ranges::any_of(first_, isOther))) ? nullptr : "constant";
  }

 private:
  static size_t hashOfText(const std::string& text) { return std::hash<std::string>()(text); }

  std::vector<double> first_;
  size_t runs_ = 0;
  bool isEmpty_ = true;
  bool isFaint_ = true;
  bool varies_ = false;
};

bool holdsNaN(const Case& subject) {
  for (const Tensors& tensors : subject.expected.front()) {
    for (const Array& array : tensors) {
      const auto isUndefined = [](double number) { return std::isnan(number); };
      if (isFloat(array.type()) && std::ranges::any_of(array.toDoubles(), isUndefined)) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::string> Explorer::findIdleOutput(size_t* count) const {
  const Graph& graph = space_.study.graph();
  const std::vector<bool> mayVary = findVaryingValues(space_.study.model(), graph);
  std::optional<std::string> first;
  for (size_t place = 0; place < contest_.outputs.size(); ++place) {
    const auto isThis = [&](const Value* output) { return output && output->name == contest_.outputs[place]; };
    const auto output = std::ranges::find_if(graph.outputs(), isThis);
    if (output == graph.outputs().end() || !mayVary[(*output)->number()]) continue;
    OutputRecord record;
    for (const Case& each : cases) {
      if (record.needsMore() && !each.isExtreme) record.add(each.expected.front()[place]);
    }
    if (count) *count += (record.defect() ? 1 : 0) + (record.isFaint() ? 1 : 0);
    if (first || !record.defect()) continue;
    first = cat("the output ", contest_.outputLabel(contest_.outputs[place]), " is ", record.defect(),
                " on every run of the original", contest_.adviceOnInputs());
  }
  return first;
}

Steps Explorer::addChoices() {
  const size_t end = cases.size() + kMostChoiceRuns;
  size_t refusals = 0;
  for (size_t place = 0; place < space_.inputs.size(); ++place) {
    for (const double choice : space_.inputs[place].choices) {
      const auto hasChoice = [&](const InputPlan& plan) { return plan.levels.at(place).middle == choice; };
      if (cases.size() >= end || std::ranges::any_of(plans_, hasChoice)) continue;
      // Another sample rate may need another length.
      std::vector plans{plans_[base_], plans_[0]};
      for (const InputPlan& guess : refusals < kMostRefusedChoices ? firstPlans() : std::vector<InputPlan>()) {
        plans.push_back(guess);
      }
      for (InputPlan& plan : plans) plan.levels[place] = {choice};
      const std::string purpose = cat(quote(space_.inputs[place].value->name), " at ", choice);
      for (Steps run = attemptFirstOf(plans, purpose); run.step();) co_yield 0;
      refusals += isKept_ ? 0 : 1;
    }
  }
}

Steps Explorer::addOtherValues() {
  const bool isLossy = contest_.result.minSnr.has_value();
  if (samples_.empty() && !isLossy && !space_.inputs.empty()) {
    const Case draft{.purpose = "large values", .isExtreme = true};
    for (Steps run = attempt(inStyle(plans_[0], ValueStyle::Wide), draft); run.step();) co_yield 0;
  }
  if (samples_.empty() && holdsNaN(cases[base_])) {
    for (Steps run = attempt(inStyle(plans_[base_], ValueStyle::Unit), "positive values"); run.step();) co_yield 0;
  }
  if (isLossy && !samples_.empty()) co_return;
  std::vector<InputPlan> plans;
  for (const ValueStyle style : {ValueStyle::Unit, ValueStyle::Patches, ValueStyle::Bell, ValueStyle::Pixels}) {
    plans.push_back(inStyle(plans_[base_], style));
  }
  // More rows give a classifier more chances to choose another class.
  for (const ValueStyle style : {ValueStyle::Bell, ValueStyle::Wide, ValueStyle::Pixels}) {
    space_.setAll(plans.emplace_back(inStyle(plans_[0], style)), SizeRole::Batch, 8);
  }
  plans.insert(plans.end(), 4, inStyle(plans_[0], ValueStyle::Wide));
  size_t idle = 0;
  findIdleOutput(&idle);
  for (size_t next = 0; next < plans.size() && idle > 0; ++next) {
    for (Steps run = attempt(plans[next], "values that move an output"); run.step();) co_yield 0;
    if (!isKept_) continue;
    size_t left = 0;
    findIdleOutput(&left);
    if (left >= idle) dropLast();
    idle = std::min(idle, left);
  }
}

}  // namespace netlathe
