#include "verify/explorer.h"

#include <algorithm>
#include <utility>

#include "verify/made_up_inputs.h"
#include "verify/rows.h"

namespace netlathe {

Explorer::Explorer(const Contest& contest, std::vector<Sample> samples)
    : contest_(contest),
      samples_(std::move(samples)),
      space_(contest.original, contest.changed, samples_.empty() ? nullptr : &samples_.front().feed),
      fitter_(space_) {
  for (const OpenSize& size : space_.sizes) {
    if (!size.inChanged || size.role == SizeRole::Batch) continue;
    fail(size.label, " is ", *size.inOriginal, " in ", printable(contest.original.name()), " and ", *size.inChanged,
         " in ", printable(contest.changed.name()), ", so no input fits both");
  }
  if (!space_.narrowed) return;
  contest.result.notes.push_back(
      cat("The result fixes sizes that the original leaves open, such as ", *space_.narrowed, '.'));
}

Steps Explorer::explore() {
  original_ = std::make_unique<OpenModel>(contest_, contest_.original, contest_.outputs);
  Reply reply;
  for (Steps run = original_->load(reply); run.step();) co_yield 0;
  if (!reply.failure.empty()) fail(reply.failure);
  for (const Sample& sample : samples_) {
    for (Steps run = attempt(space_.planOf(sample.feed), sample.name); run.step();) co_yield 0;
    if (!isKept_) fail(firstRefusal_);
  }
  std::vector<Steps (Explorer::*)()> stages;
  if (samples_.empty()) {
    stages = {&Explorer::findFirstRun, &Explorer::addLargerRun, &Explorer::addEdgeSizes, &Explorer::addUnequalSizes,
              &Explorer::addChoices};
  }
  stages.insert(stages.end(),
                {&Explorer::addNewSizes, &Explorer::addDecoding, &Explorer::addOtherValues, &Explorer::coverBranches});
  for (size_t done = 0; done < stages.size(); ++done) {
    for (Steps run = (this->*stages[done])(); run.step();) {
      co_yield static_cast<double>(done) / static_cast<double>(stages.size());
    }
  }
  original_.reset();
  if (!gap) gap = findIdleOutput();
}

Case Explorer::caseOf(const InputPlan& plan, Case draft) const {
  for (auto& [name, array] : makeUpInputs(space_, plan)) draft.feed.try_emplace(name, std::move(array));
  std::optional<int64_t> rowsEach = draft.mayBeRefused ? std::optional<int64_t>(1) : std::nullopt;
  for (size_t place = 0; place < space_.sizes.size(); ++place) {
    const OpenSize& size = space_.sizes[place];
    if (size.role == SizeRole::Batch && size.inOriginal > 0 && size.inOriginal != plan.sizes[place]) {
      rowsEach = size.inOriginal;
    }
  }
  if (rowsEach) {
    draft.rows = splitIntoRows(space_, draft.feed, *rowsEach);
    draft.purpose += ", row by row";
  }
  return draft;
}

Steps Explorer::attempt(InputPlan plan, Case draft) {
  constexpr int kMostLosses = 2;
  isKept_ = false;
  if (isTooLargeToMakeUp(space_, plan)) {
    if (firstRefusal_.empty()) firstRefusal_ = "the inputs are too large to make up";
    co_return;
  }
  plan.seed = seeds_++;
  Case made = caseOf(plan, std::move(draft));
  Reply reply;
  const double limit = cases.empty() ? 0 : contest_.patienceFor(cases[base_].seconds);
  for (Steps run = original_->run(made.feedsOfOriginal(), reply, limit); run.step();) co_yield 0;
  if (!reply.failure.empty()) {
    hasStrayRuns = true;
    if (firstRefusal_.empty()) firstRefusal_ = reply.failure;
    if (reply.isLost && ++losses_ >= kMostLosses) fail(reply.failure, contest_.adviceOnInputs());
    co_return;
  }
  made.expected = std::move(reply.outputs);
  made.seconds = reply.seconds;
  cases.push_back(std::move(made));
  plans_.push_back(std::move(plan));
  isKept_ = true;
}

Steps Explorer::attempt(InputPlan plan, std::string purpose) {
  return attempt(std::move(plan), Case{.purpose = std::move(purpose)});
}

Steps Explorer::attemptFirstOf(std::vector<InputPlan> plans, std::string purpose) {
  isKept_ = false;
  for (size_t index = 0; index < plans.size() && !isKept_; ++index) {
    const InputPlan& plan = plans[index];
    const auto isSame = [&](const InputPlan& other) {
      return other.sizes == plan.sizes && other.style == plan.style && other.levels == plan.levels;
    };
    if (std::ranges::any_of(std::span(plans).first(index), isSame)) continue;
    for (Steps run = attempt(plan, purpose); run.step();) co_yield 0;
  }
}

void Explorer::dropLast() {
  cases.pop_back();
  plans_.pop_back();
  hasStrayRuns = true;
}

}  // namespace netlathe
