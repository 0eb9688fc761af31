// The runs that the sizes of the inputs call for.

#include <algorithm>
#include <set>

#include "verify/cache_links.h"
#include "verify/explorer.h"
#include "verify/made_up_inputs.h"

namespace netlathe {
namespace {

constexpr int64_t kPictureStep = 32;
constexpr int64_t kFeatureMapStep = 8;
constexpr size_t kMostUnequalRuns = 8;
constexpr int kDecodingSteps = 3;

/// Gives each flag and compared number the value at `turn` in its list. A flag that says whether there is a cache
/// tells the truth.
void chooseFlags(const InputSpace& space, InputPlan& plan, size_t turn) {
  for (size_t place = 0; place < space.inputs.size(); ++place) {
    const InputSlot& input = space.inputs[place];
    if (input.choices.empty()) continue;
    const bool isAboutCache = input.type == ElementType::Bool && mentionsAny(input.value->name, "cache past");
    const size_t first = isAboutCache && space.firstOf(plan, SizeRole::Past) > 0 ? 1 : 0;
    plan.levels[place] = {input.choices[(first + turn) % input.choices.size()]};
  }
}

/// A model for feature maps, such as a diffusion model, may take very long at the size of a picture.
bool takesPictures(const InputSpace& space) {
  return std::ranges::any_of(space.inputs, [&](const InputSlot& input) {
    const auto isSide = [&](std::optional<size_t> place) { return place && space.sizes[*place].isSide(); };
    return std::ranges::any_of(input.sizes, isSide) && std::ranges::max(input.dims) <= 3;
  });
}

void setSides(const InputSpace& space, InputPlan& plan, int64_t height, int64_t width) {
  space.setAll(plan, SizeRole::Height, height);
  space.setAll(plan, SizeRole::Width, width);
}

}  // namespace

/// Sizes of different roles are unequal, so that one cannot pass for another.
InputPlan Explorer::usualPlan(bool isLarger) const {
  InputPlan plan{.sizes = Ints(space_.sizes.size()), .padding = isLarger ? 1U : 0U};
  const int64_t stride = fitter_.sideStride();
  const int64_t step = ((takesPictures(space_) ? kPictureStep : kFeatureMapStep) + stride - 1) / stride * stride;
  const int64_t steps = step > 4 * kPictureStep ? 1 : 2;
  setSides(space_, plan, step * (steps + (isLarger ? 1 : 0)), step * (steps + (isLarger ? 0 : 1)));
  space_.setAll(plan, SizeRole::Batch, isLarger ? 2 : 1);
  space_.setAll(plan, SizeRole::Past, isLarger ? 7 : 0);
  space_.setAll(plan, SizeRole::Length, fitter_.lengthStride() * (isLarger ? 12 : 5));
  chooseFlags(space_, plan, 0);
  return plan;
}

std::vector<InputPlan> Explorer::firstPlans() {
  struct Guess {
    int64_t length;
    int64_t side;
  };
  std::vector<InputPlan> plans{usualPlan(false)};
  space_.setAll(plans.emplace_back(plans.front()), SizeRole::Past, 7);
  for (const auto [length, side] : {Guess{64, 224}, {1, 256}, {512, 64}, {256, 128}, {1024, 512}, {16000, 1}}) {
    InputPlan& plan = plans.emplace_back(plans[1]);
    setSides(space_, plan, side, side);
    space_.setAll(plan, SizeRole::Length, length);
  }
  // Recurrent states may start with sizes of 1.
  InputPlan& starting = plans.emplace_back(plans.front());
  for (size_t place = 0; place < space_.sizes.size(); ++place) {
    const auto& ofFirst = space_.inputs.front().sizes;
    if (std::ranges::find(ofFirst, place) == ofFirst.end() && !space_.sizes[place].inOriginal)
      starting.sizes[place] = 1;
  }
  return plans;
}

Steps Explorer::findFirstRun() {
  constexpr size_t kTurns = 3;
  const std::vector<InputPlan> guesses = firstPlans();
  std::vector<InputPlan> plans;
  for (size_t turn = 0; turn < kTurns; ++turn) {
    for (InputPlan plan : guesses) {
      chooseFlags(space_, plan, turn);
      plans.push_back(plan);
      if (plans.size() == 1 && fitter_.fit(plan)) plans.insert(plans.begin(), plan);
    }
  }
  plans.emplace_back(plans.front()).style = ValueStyle::Unit;
  // Zero is an index into anything, and a count of nothing.
  InputPlan& zeros = plans.emplace_back(plans.front());
  for (size_t place = 0; place < space_.inputs.size(); ++place) {
    const InputSlot& input = space_.inputs[place];
    if (isInteger(input.type) && !mentionsAny(input.value->name, "mask")) zeros.levels.try_emplace(place);
  }
  for (Steps run = attemptFirstOf(plans, "usual inputs"); run.step();) co_yield 0;
  if (!isKept_) fail(firstRefusal_, contest_.adviceOnInputs());
  if (space_.has(SizeRole::Past) && space_.firstOf(plans_[0], SizeRole::Past) == 0) cases[0].purpose = "an empty cache";
}

Steps Explorer::addLargerRun() {
  std::vector<InputPlan> plans{usualPlan(true)};
  fitter_.fit(plans[0]);
  InputPlan plan = plans_[0];
  plan.padding = 1;
  const auto addGrown = [&](std::initializer_list<SizeRole> roles) {
    InputPlan& grown = plans.emplace_back(plan);
    for (const SizeRole role : roles) {
      const int64_t size = space_.firstOf(plan, role);
      if (!space_.has(role) || (role == SizeRole::Batch && size > 1)) continue;
      space_.setAll(grown, role, role == SizeRole::Past ? 7 : 2 * size);
    }
    if (space_.has(SizeRole::Past)) chooseFlags(space_, grown, 0);
  };
  addGrown({SizeRole::Batch, SizeRole::Past, SizeRole::Length, SizeRole::Height, SizeRole::Width});
  addGrown({SizeRole::Batch, SizeRole::Past});
  addGrown({SizeRole::Batch});
  space_.setAll(plans.emplace_back(plans[0]), SizeRole::Batch, 1);
  addGrown({SizeRole::Past, SizeRole::Length, SizeRole::Height, SizeRole::Width});
  plans.push_back(plan);
  for (Steps run = attemptFirstOf(plans, "larger sizes"); run.step();) co_yield 0;
  if (!isKept_) {
    contest_.result.notes.emplace_back("The original ran on one guess only.");
    co_return;
  }
  base_ = 1;
  if (plans_[1].sizes == plans_[0].sizes) cases[1].purpose = "other values";
}

Steps Explorer::addEdgeSizes() {
  const InputPlan first = plans_[0];
  InputPlan odd = first;
  setSides(space_, odd, space_.firstOf(first, SizeRole::Height) + 11, space_.firstOf(first, SizeRole::Width) + 5);
  if (fitter_.lengthStride() > 1) space_.setAll(odd, SizeRole::Length, space_.firstOf(first, SizeRole::Length) + 1);
  if (odd.sizes != first.sizes && fitter_.fits(odd)) {
    for (Steps run = attempt(odd, "sizes that no stride divides"); run.step();) co_yield 0;
  }
  InputPlan single = plans_[base_];
  space_.setAll(single, SizeRole::Length, 1);
  // A decoder's steps have that length anyway.
  if (single.sizes == plans_[base_].sizes || space_.has(SizeRole::Past) || !fitter_.fits(single)) co_return;
  for (Steps run = attempt(single, Case{.purpose = "a length of 1", .isExtreme = true}); run.step();) co_yield 0;
}

Steps Explorer::addUnequalSizes() {
  const InputPlan base = plans_[base_];
  const size_t end = cases.size() + kMostUnequalRuns;
  std::set<Ints> tried;
  for (const bool broadcasts : {false, true}) {
    for (size_t place = 0; place < base.sizes.size() && cases.size() < end; ++place) {
      const int64_t old = base.sizes[place];
      const OpenSize& size = space_.sizes[place];
      InputPlan plan = base;
      plan.sizes[place] = broadcasts ? 1 : size.isSide() ? old + fitter_.sideStride() : old + 1;
      const auto staysBehind = [&] {
        for (size_t other = 0; other < base.sizes.size(); ++other) {
          const bool isPeer = other != place && base.sizes[other] == old && space_.sizes[other].role == size.role;
          if (isPeer && plan.sizes[other] == old) return true;
        }
        return false;
      };
      if (size.inOriginal || plan.sizes[place] == old || !staysBehind()) continue;
      co_yield 0;
      if (!fitter_.follow(plan, place, old) || !staysBehind() || !tried.insert(plan.sizes).second) continue;
      const Case draft{.purpose = cat("another size for ", size.label), .isExtreme = broadcasts};
      for (Steps run = attempt(plan, draft); run.step();) co_yield 0;
    }
  }
}

Steps Explorer::addNewSizes() {
  InputPlan batched = plans_[0];
  InputPlan extended = plans_[0];
  batched.sample = extended.sample = nullptr;
  int64_t rows = 0;
  for (size_t place = 0; place < space_.sizes.size(); ++place) {
    const OpenSize& size = space_.sizes[place];
    if (!size.inOriginal || size.inChanged) continue;
    if (size.role == SizeRole::Batch) {
      rows = *size.inOriginal + 2;
    } else {
      extended.sizes[place] = 2 * *size.inOriginal;
    }
  }
  for (size_t place = 0; rows > 0 && place < space_.sizes.size(); ++place) {
    if (space_.sizes[place].role == SizeRole::Batch) batched.sizes[place] = rows;
  }
  if (extended.sizes != plans_[0].sizes && !isTooLargeToMakeUp(space_, extended)) {
    beyondOriginal = makeUpInputs(space_, extended);
  }
  if (batched.sizes != plans_[0].sizes) {
    for (Steps run = attempt(batched, "a batch that only the result takes"); run.step();) co_yield 0;
    if (!isKept_) gap = "the original does not run on the rows of a larger batch";
    co_return;
  }
  // The original may declare a batch that it cannot take.
  if (!samples_.empty() || space_.firstOf(plans_[base_], SizeRole::Batch) != 1) co_return;
  space_.setAll(batched, SizeRole::Batch, 3);
  if (batched.sizes == plans_[0].sizes) co_return;
  const Case draft{.purpose = "a batch that the original refuses", .mayBeRefused = true};
  for (Steps run = attempt(batched, draft); run.step();) co_yield 0;
}

Steps Explorer::addDecoding() {
  const CacheLinks links = findCacheLinks(space_, contest_.outputs);
  // Made-up tokens would judge a lossy change on what it was not made for.
  if (links.empty() || (!samples_.empty() && contest_.result.minSnr)) co_return;
  std::vector<InputPlan> starts{plans_[base_], plans_[base_], plans_[0]};
  space_.setAll(starts[0], SizeRole::Past, 0);
  starts[0].padding = 2;
  chooseFlags(space_, starts[0], 0);
  for (Steps run = attemptFirstOf(starts, "a padded prompt"); run.step();) co_yield 0;
  for (int step = 1; step <= kDecodingSteps && isKept_ && cases.back().rows.empty(); ++step) {
    Case draft{.purpose = cat("decoding step ", step), .fedBack = links};
    feedBack(draft.feed, links, cases.back().expected.front(), cases.back().feed);
    InputPlan plan = plans_.back();
    const Ints before = plan.sizes;
    const Ints fed = space_.planOf(draft.feed).sizes;
    space_.setAll(plan, SizeRole::Length, 1);
    for (size_t place = 0; place < before.size(); ++place) {
      if (space_.sizes[place].isOfEncoder) plan.sizes[place] = before[place];
    }
    space_.setAll(plan, SizeRole::Past, space_.firstOf({.sizes = fed}, SizeRole::Past));
    chooseFlags(space_, plan, 0);
    for (Steps run = attempt(plan, std::move(draft)); run.step();) co_yield 0;
  }
  if (!isKept_) contest_.result.notes.emplace_back("The original refused its own cache, so no decoding was compared.");
}

}  // namespace netlathe
