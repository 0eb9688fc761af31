#include "verify/open_model.h"

#include <algorithm>
#include <map>
#include <utility>

#include "verify/feeds.h"

namespace netlathe {
namespace {

LoadOptions loadOptionsFor(const Contest& contest, const RunnableModel& side, bool optimizes) {
  LoadOptions options = side.loadOptions();
  options.provider = contest.options.provider;
  options.optimizes = optimizes;
  options.timeLimit = contest.options.timeout.value_or(kUsualTimeLimit);
  return options;
}

/// Nothing if the run failed, and then `reply` has the cause after `start`.
std::optional<RunResult> takeOrExplain(Run& run, Reply& reply, const std::string& start) {
  try {
    return run.take();
  } catch (const Error& error) {
    reply.isLost = dynamic_cast<const RuntimeLost*>(&error) != nullptr;
    reply.failure = cat(start, ": ", error.what());
    return std::nullopt;
  }
}

}  // namespace

std::string Contest::outputLabel(const std::string& name) const {
  return original.key().empty() ? quote(name) : cat(quote(name), " of ", quote(original.key()));
}

std::string Contest::adviceOnInputs() const {
  return options.samples.empty() ? "; give real inputs with --inputs-from" : "; try other samples";
}

double Contest::patienceFor(double seconds) const {
  constexpr double kLeastPatience = 30;
  constexpr double kMostSlowdown = 100;
  return options.timeout.value_or(std::max(kLeastPatience, kMostSlowdown * seconds));
}

OpenModel::OpenModel(const Contest& contest, const RunnableModel& side, const Strings& outputs, bool optimizes)
    : side_(side),
      runtimeName_(contest.result.runtimeName),
      timeLimit_(contest.options.timeout.value_or(kUsualTimeLimit)),
      loaded_(contest.runtimes, side.model(), loadOptionsFor(contest, side, optimizes)) {
  const Strings present = side.outputNames();
  std::map<std::string_view, size_t> places;
  for (size_t place = 0; place < present.size(); ++place) places.try_emplace(present[place], place);
  for (const std::string& name : outputs) {
    if (!places.contains(name)) {
      throw Concluded(Conclusion::Differs, cat(printable(side.name()), " has no output ", quote(name)));
    }
    places_.push_back(places[name]);
  }
}

Steps OpenModel::load(Reply& reply) {
  reply = {};
  Run run = loaded_.load();
  while (!run.isDone()) co_yield 0;
  const auto result = takeOrExplain(run, reply, cat(runtimeName_, " cannot load ", printable(side_.name())));
  if (result) reply.loadSeconds = result->loadSeconds;
}

Steps OpenModel::run(std::span<const Feed> feeds, Reply& reply, double timeLimit) {
  reply = {};
  for (const Feed& feed : feeds) {
    co_yield 0;
    Run run = loaded_.run(feedFor(side_, feed), timeLimit > 0 ? timeLimit : timeLimit_);
    while (!run.isDone()) co_yield 0;
    const auto result =
        takeOrExplain(run, reply, cat(printable(side_.name()), " does not run on ", printable(feedText(feed))));
    if (!result) break;
    reply.seconds += result->seconds;
    Outputs& outputs = reply.outputs.emplace_back();
    for (const size_t place : places_) outputs.push_back(result->outputs[place]);
  }
}

}  // namespace netlathe
