#include "rewrite/check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "base/hash.h"
#include "rewrite/effects.h"
#include "rewrite/trial.h"
#include "runtime/deviation.h"

namespace netlathe {
namespace {

/// Tried in turn. The later ones suit operators that need equal sizes, multiples, valid indices or a divisor.
constexpr std::array<TrialRanges, 7> kRangesToTry{{
    {.sizes = {2, 5}, .integers = {-3, 3}},
    {.sizes = {1, 3}, .integers = {0, 1}},
    {.sizes = {2, 2}, .integers = {1, 3}},
    {.sizes = {4, 4}, .integers = {0, 0}},
    {.sizes = {1, 1}, .integers = {1, 1}},
    {.sizes = {1, 1}, .integers = {0, 0}},
    {.sizes = {12, 12}, .integers = {0, 1}},
}};
/// A trial that takes fewer steps is followed by another.
constexpr uint64_t kCheapTrialSteps = 1U << 16U;
constexpr int kWantedTrials = 3;
constexpr int kMaxWidenings = 12;
/// No rule looks further behind the nodes that it changes, so a difference that is still there is the rule's.
constexpr int kSureWidenings = 4;

double machineEpsilon(ElementType type) {
  // Attributes are f32, so a rule on f64 may round to that.
  if (elementBits(type) >= 32) return 0x1p-23;
  return type == ElementType::Float16 ? 0x1p-10 : 0x1p-7;
}

std::optional<std::string> arrayDifference(const Array& before, const Array& after, Exactness exactness,
                                           const Trial& trial) {
  if (before == after) return std::nullopt;
  double tolerance = 0;
  Leniency leniency;
  if (exactness == Exactness::Rounding && isFloat(before.type())) {
    const double epsilon = machineEpsilon(before.type());
    tolerance = std::max(16 * epsilon, 1e-4);
    // The error of the largest value on the way may outlast it. Real arithmetic says nothing about what overflowed.
    leniency = {.absolute = std::min(4 * epsilon * trial.largestMagnitude(), std::sqrt(epsilon)),
                .excusesUndefined = true};
  }
  Deviation deviation = measureDeviation({&before, 1}, {&after, 1}, leniency);
  return deviation.relativeError <= tolerance ? std::nullopt : std::optional(std::move(deviation.worst));
}

std::optional<std::string> datumDifference(const Datum& before, const Datum& after, Exactness exactness,
                                           const Trial& trial) {
  if (before.kind != after.kind || before.items.size() != after.items.size()) return "its kind or length differs";
  if (before.array) return arrayDifference(*before.array, *after.array, exactness, trial);
  for (size_t index = 0; index < before.items.size(); ++index) {
    if (auto found = datumDifference(before.items[index], after.items[index], exactness, trial)) return found;
  }
  return std::nullopt;
}

/// What the trials on one region showed.
struct Verdict {
  enum class Kind : uint8_t { Same, Different, Open, TooLarge };
  Kind kind = Kind::Open;
  /// The difference, or why there is no answer.
  std::string detail;
};

class RewriteCheck {
 public:
  RewriteCheck(const Rule& rule, const Patch& patch, const Nodes& removed, const Nodes& added)
      : rule_(rule), patch_(patch) {
    region_.insert(removed.begin(), removed.end());
    region_.insert(added.begin(), added.end());
    for (const auto& [from, to] : patch.replacements()) {
      if (from->producer()) region_.insert(from->producer());
    }
  }

  /// A rule may rest on how its operands were computed, so a region that differs takes in more of that.
  Verdict decide() {
    Verdict verdict = runTrials();
    for (int widenings = 0; widenings < kMaxWidenings && !isFinal(verdict) && widen(); ++widenings) {
      Verdict wider = runTrials();
      const bool isAnswer = wider.kind == Verdict::Kind::Same || wider.kind == Verdict::Kind::Different;
      if (!isAnswer && verdict.kind == Verdict::Kind::Different) {
        if (widenings >= kSureWidenings) break;
        wider.detail = "it rests on earlier nodes that cannot be evaluated";
      }
      verdict = std::move(wider);
    }
    return verdict;
  }

 private:
  static bool isFinal(const Verdict& verdict) {
    return verdict.kind == Verdict::Kind::Same || verdict.kind == Verdict::Kind::TooLarge;
  }

  Verdict runTrials() {
    Verdict verdict;
    int passed = 0;
    border_.clear();
    uint64_t seed = patch_.replacements()[0].from->number();
    for (const TrialRanges& ranges : kRangesToTry) {
      seed = combineHash(seed, region_.size());
      Trial trial(region_, ranges, seed);
      try {
        if (auto difference = compare(trial)) verdict = {Verdict::Kind::Different, std::move(*difference)};
        passed += trial.steps() < kCheapTrialSteps ? 1 : kWantedTrials;
      } catch (const TooLargeToTry& reason) {
        if (&ranges == kRangesToTry.data()) verdict = {Verdict::Kind::TooLarge, reason.what()};
      } catch (const Inconclusive& reason) {
        if (verdict.detail.empty()) verdict.detail = reason.what();
      }
      border_.insert(border_.end(), trial.border().begin(), trial.border().end());
      if (verdict.kind == Verdict::Kind::Different) return verdict;
      if (passed >= kWantedTrials) break;
    }
    return passed > 0 ? Verdict{Verdict::Kind::Same, {}} : verdict;
  }

  std::optional<std::string> compare(Trial& trial) const {
    for (const auto& [from, to] : patch_.replacements()) trial.valueOf(from);
    for (const auto& [from, to] : patch_.replacements()) {
      const Datum& before = trial.valueOf(from);
      if (auto difference = datumDifference(before, trial.valueOf(to), rule_.exactness, trial)) {
        return cat(from->producer() ? from->producer()->describe() : quote(from->name), ": ", *difference);
      }
    }
    return std::nullopt;
  }

  /// False if there is nothing more to take in. A product costs much, and proves little unless it is a duplicate.
  bool widen() {
    const Node* replaced = patch_.replacements()[0].from->producer();
    const size_t size = region_.size();
    for (const Value* value : border_) {
      const Node* node = value->producer();
      if (node->isOpaque() || !node->op().definition->evaluate || !isPure(*node)) continue;
      if (!node->op().definition->multiplyAdds || (replaced && replaced->op().type == node->op().type))
        region_.insert(node);
    }
    return region_.size() > size;
  }

  const Rule& rule_;
  const Patch& patch_;
  Region region_;
  std::vector<const Value*> border_;
};

}  // namespace

void checkRewrite(const Rule& rule, const Patch& patch, const Nodes& removed, const Nodes& added, CheckRecord& record) {
  const Verdict verdict = RewriteCheck(rule, patch, removed, added).decide();
  if (verdict.kind == Verdict::Kind::Different) {
    fail("the rule ", quote(rule.name), " changes the result of ", verdict.detail);
  }
  ++(verdict.kind == Verdict::Kind::Same ? record.checked : record.uncheckedByReason[verdict.detail]);
}

}  // namespace netlathe
