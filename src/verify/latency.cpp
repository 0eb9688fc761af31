#include "verify/latency.h"

#include <algorithm>
#include <cmath>

#include "base/sort.h"

namespace netlathe {
namespace {

constexpr size_t kFewestTurns = 3;
constexpr size_t kUsualTurns = 12;
constexpr size_t kMostTurns = 40;
constexpr double kUsualSeconds = 0.5;
constexpr double kMostSeconds = 3;
/// In standard deviations of the number of turns that a model wins by chance.
constexpr double kClearLead = 2.8;
/// Where a model happens to lie in memory is worth this much.
constexpr double kLeastRatio = 1.05;
constexpr double kLeastSeconds = 2e-5;

bool wantsAnotherTurn(size_t turns, double seconds) {
  return turns < kFewestTurns ||
         (turns < kUsualTurns ? seconds < kMostSeconds : turns < kMostTurns && seconds < kUsualSeconds);
}

Timing timingOf(std::vector<double> seconds, double loadSeconds) {
  sortStably(seconds);
  const size_t quarter = seconds.size() / 4;
  return {loadSeconds, seconds[seconds.size() / 2], seconds[quarter], seconds[seconds.size() - 1 - quarter]};
}

bool isClearlyFaster(const std::vector<double>& these, const Timing& timing, const std::vector<double>& others,
                     const Timing& other) {
  double lead = 0;
  for (size_t turn = 0; turn < these.size(); ++turn) lead += these[turn] < others[turn] ? 1 : -1;
  return lead >= kClearLead * std::sqrt(these.size()) && timing.highSeconds < other.lowSeconds &&
         (timing.runSeconds * kLeastRatio) + kLeastSeconds < other.runSeconds;
}

void addTimes(std::vector<double>& sums, const std::vector<double>& seconds) {
  sums.resize(sums.empty() ? seconds.size() : std::min(sums.size(), seconds.size()));
  for (size_t turn = 0; turn < sums.size(); ++turn) sums[turn] += seconds[turn];
}

}  // namespace

Steps timeModels(const Contest& contest, const Case& subject, TimedRuns& times) {
  OpenModel original(contest, contest.original, {}, true);
  OpenModel changed(contest, contest.changed, {}, true);
  std::vector<double> seconds[2];
  double spent = 0;
  // The first turn loads the models and warms them up.
  for (size_t turn = 0; turn == 0 || wantsAnotherTurn(turn - 1, spent); ++turn) {
    for (const size_t side : {turn % 2, 1 - (turn % 2)}) {
      OpenModel& model = side == 0 ? original : changed;
      Reply reply;
      if (turn == 0) {
        for (Steps run = model.load(reply); run.step();) co_yield 0;
        double& longest = side == 0 ? times.originalLoadSeconds : times.changedLoadSeconds;
        longest = std::max(longest, reply.loadSeconds);
      }
      if (reply.failure.empty()) {
        const std::span<const Feed> feeds = side == 0 ? subject.feedsOfOriginal() : std::span(&subject.feed, 1);
        for (Steps run = model.run(feeds, reply, contest.patienceFor(subject.seconds)); run.step();) co_yield 0;
      }
      if (!reply.failure.empty()) {
        const std::string cause = cat("with the runtime's own optimizer on, ", reply.failure);
        if (side == 1) throw Concluded(Conclusion::Fails, cause);
        contest.result.notes.push_back(cat("Nothing was timed: ", cause));
        co_return;
      }
      if (turn > 0) seconds[side].push_back(reply.seconds);
      spent += turn > 0 ? reply.seconds : 0;
    }
  }
  addTimes(times.original, seconds[0]);
  addTimes(times.changed, seconds[1]);
}

Latency summarizeTimes(const TimedRuns& times) {
  const Timing original = timingOf(times.original, times.originalLoadSeconds);
  const Timing changed = timingOf(times.changed, times.changedLoadSeconds);
  if (isClearlyFaster(times.changed, changed, times.original, original)) return {original, changed, "faster"};
  return {original, changed,
          isClearlyFaster(times.original, original, times.changed, changed) ? "slower" : "no change"};
}

}  // namespace netlathe
