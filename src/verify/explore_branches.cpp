// The search for inputs that take each branch. Inputs that take a new one are varied further.

#include <algorithm>
#include <cmath>

#include "analysis/summary.h"
#include "verify/explorer.h"
#include "verify/made_up_inputs.h"

namespace netlathe {
namespace {

constexpr double kLargestTriedSize = 1 << 16;
constexpr std::string_view kRefusedByResult = "inputs that the result refuses";

InputPlan withLevel(InputPlan plan, size_t input, Level level) {
  plan.levels[input] = level;
  return plan;
}

/// A count, so that every front end tries the same. The weights stand for the cost of a run.
size_t affordableProbes(const Model& model) {
  return static_cast<size_t>(std::clamp<uint64_t>((uint64_t{1} << 30) / (summarize(model).weightBytes + 1), 24, 400));
}

}  // namespace

std::vector<InputPlan> Explorer::mutationsOf(const InputPlan& plan) {
  std::vector<double> constants{0, 1};
  for (const auto& each : probes_) {
    for (const double constant : each->constants()) {
      if (std::ranges::find(constants, constant) == constants.end()) constants.insert(constants.end() - 2, constant);
    }
  }
  std::vector<InputPlan> plans;
  for (size_t place = 0; place < space_.inputs.size(); ++place) {
    for (const double choice : space_.inputs[place].choices) plans.push_back(withLevel(plan, place, {choice}));
  }
  for (const double constant : constants) {
    const double step = std::max(std::abs(constant), 1.0);
    for (size_t place = 0; place < space_.inputs.size(); ++place) {
      const InputSlot& input = space_.inputs[place];
      if (input.isCache || input.type == ElementType::String ||
          (input.type == ElementType::Bool && input.isOneElement()))
        continue;
      const double spread = isFloat(input.type) ? step / 4 : 0;
      for (const Level level : {Level{constant + step, spread}, {constant - step, spread}, {constant, 0}}) {
        plans.push_back(withLevel(plan, place, level));
      }
    }
    if (constant < 0 || constant > kLargestTriedSize || constant != std::floor(constant)) continue;
    const auto size = static_cast<int64_t>(constant);
    for (size_t place = 0; place < space_.sizes.size(); ++place) {
      for (const int64_t to : {size, size + 1, size - 1}) {
        if (to < 0 || to == plan.sizes[place] || space_.sizes[place].inOriginal) continue;
        InputPlan moved = plan;
        moved.sample = nullptr;
        moved.sizes[place] = to;
        if (fitter_.follow(moved, place, plan.sizes[place])) plans.push_back(std::move(moved));
      }
    }
  }
  for (const ValueStyle style : {ValueStyle::Wide, ValueStyle::Unit, ValueStyle::Pixels, ValueStyle::Bell}) {
    plans.push_back(inStyle(plan, style));
  }
  if (plan.sample) plans.insert(plans.end(), {usualPlan(false), usualPlan(true)});
  return plans;
}

/// `reached` is the label of a branch that only this case takes, or empty.
Steps Explorer::probe(const Case& subject, std::string& reached) {
  reached.clear();
  reached_.assign(probes_.size(), {});
  for (size_t side = 0; side < probes_.size(); ++side) {
    Reply reply;
    const std::span<const Feed> feeds = side == 0 ? subject.feedsOfOriginal() : std::span(&subject.feed, 1);
    for (Steps run = probes_[side]->findNew(feeds, reply, reached_[side]); run.step();) co_yield 0;
    if (reply.isLost && side == 0 && ++losses_ > 2) fail(reply.failure);
    if (reached.empty() && !reached_[side].empty()) reached = probes_[side]->labelOf(reached_[side].front());
    if (reply.failure.empty()) continue;
    if (side == 0) break;
    // If the original accepts these inputs, the comparison must show this.
    if (reached.empty()) reached = kRefusedByResult;
    if (reply.isLost) probes_[1]->giveUp();
  }
}

void Explorer::markReached(const std::string& reached) {
  if (reached == kRefusedByResult) probes_[1]->giveUp();
  for (size_t side = 0; side < probes_.size(); ++side) probes_[side]->markTaken(reached_[side]);
}

Steps Explorer::attemptIfNew(InputPlan plan, Case draft) {
  isKept_ = false;
  if (isTooLargeToMakeUp(space_, plan)) co_return;
  plan.seed = seeds_;
  const Case trial = caseOf(plan, {});
  std::string reached;
  for (Steps run = probe(trial, reached); run.step();) co_yield 0;
  if (reached.empty()) co_return;
  draft.purpose = reached;
  for (Steps run = attempt(std::move(plan), std::move(draft)); run.step();) co_yield 0;
  if (isKept_) markReached(reached);
}

Steps Explorer::coverBranches() {
  for (const RunnableModel* side : {&contest_.original, &contest_.changed}) {
    probes_.push_back(std::make_unique<BranchProbe>(contest_, *side));
    co_yield 0;
  }
  std::string reached;
  const auto isComplete = [&] { return probes_[0]->isComplete() && probes_[1]->isComplete(); };
  std::vector<InputPlan> parents;
  for (size_t index = 0; index < cases.size() && !isComplete(); ++index) {
    if (cases[index].mayBeRefused) continue;
    for (Steps run = probe(cases[index], reached); run.step();) co_yield 0;
    if (!reached.empty()) cases[index].isExtreme = false;
    if (index <= base_ || (!reached.empty() && cases[index].fedBack.empty())) parents.push_back(plans_[index]);
    markReached(reached);
  }
  for (const auto& each : probes_) {
    for (Steps run = each->excuseImpossible(); run.step();) co_yield 0;
  }
  size_t probesLeft = affordableProbes(contest_.original.model());
  while (!parents.empty() && !isComplete()) {
    const std::vector<InputPlan> mutations = mutationsOf(parents.back());
    parents.pop_back();
    for (size_t next = 0; next < mutations.size() && probesLeft > 0 && !isComplete(); ++next, --probesLeft) {
      for (Steps run = attemptIfNew(mutations[next], {}); run.step();) co_yield 0;
      if (isKept_) parents.push_back(mutations[next]);
    }
  }
  // No score passes a threshold then, so a detector takes its branch for having found nothing.
  InputPlan undefined = plans_[0];
  for (size_t place = 0; place < space_.inputs.size(); ++place) {
    if (isFloat(space_.inputs[place].type)) undefined.levels[place] = {NAN};
  }
  if (!isComplete() && !contest_.result.minSnr) {
    for (Steps run = attemptIfNew(undefined, {.holdsNaN = true}); run.step();) co_yield 0;
  }
  Strings missed = probes_[0]->missed();
  for (std::string& label : probes_[1]->missed()) missed.push_back(std::move(label));
  probes_.clear();
  if (missed.empty() || gap) co_return;
  gap = cat(missed.front(), " never ran", missed.size() > 1 ? cat(", nor did ", missed.size() - 1, " more") : "",
            samples_.empty() ? "; give inputs that take it with --inputs-from" : "; add a sample that takes it");
}

}  // namespace netlathe
