#include "plan/plan_options.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/json.h"
#include "options/options.h"

namespace netlathe {
namespace {

constexpr uint64_t kLargestAlignment = uint64_t{1} << 30;

/// "4096" or "4 KiB".
uint64_t parseAmount(std::string_view word) {
  constexpr std::string_view kBinaryUnits[] = {"", "KiB", "MiB", "GiB"};
  uint64_t amount = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), amount);
  std::string_view unit = word.substr(static_cast<size_t>(end - word.data()));
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  const auto power = std::ranges::find(kBinaryUnits, unit) - std::begin(kBinaryUnits);
  if (error == std::errc::invalid_argument || power == std::ssize(kBinaryUnits)) {
    failUsage(quote(word), " is not a whole number, such as 4096 or 4KiB");
  }
  if (error != std::errc() || amount >= kMaxArenaBytes >> (10 * power)) failUsage(quote(word), " is too large");
  return amount << (10 * power);
}

double parseSeconds(const std::string& word) {
  char* end = nullptr;
  const double seconds = std::strtod(word.c_str(), &end);
  if (word.empty() || *end != '\0' || !std::isfinite(seconds) || seconds < 0) {
    failUsage(quote(word), " is not a number of seconds");
  }
  return seconds;
}

Strategy parseStrategy(std::string_view word) {
  const auto found = std::ranges::find(kStrategyNames, word);
  if (found == kStrategyNames.end()) failUsage("there is no strategy ", quote(word), "; use ", join(kStrategyNames));
  return static_cast<Strategy>(found - kStrategyNames.begin());
}

std::string wordOf(const Json& value) { return value.is_string() ? value.get<std::string>() : dumpJson(value); }

void readPlanJson(const std::string& key, const Json& value, PlanOptions& options) {
  if (key == "inputShape") {
    options.inputShapes = parseOptions(dumpJson(Json::object({{key, value}}))).inputShapes;
  } else if (key == "bounds") {
    if (!value.is_object()) failUsage("it takes an object with a number for each name");
    for (const auto& [name, bound] : value.items()) options.memory.bounds[name] = parseAmount(wordOf(bound));
  } else if (key == "inPlace" || key == "views") {
    if (!value.is_boolean()) failUsage("it takes true or false");
    (key == "views" ? options.memory.sharing.views : options.memory.sharing.inPlace) = value.get<bool>();
  } else {
    options.read(key == "timeLimit" ? "time-limit" : key, wordOf(value));
  }
}

}  // namespace

void PlanOptions::read(std::string_view flag, std::string_view word) {
  word = trimmed(word);
  if (flag == "strategy") {
    memory.placement.strategy = parseStrategy(word);
  } else if (flag == "alignment") {
    alignment = parseAmount(word);
    if (alignment == 0 || alignment > kLargestAlignment) failUsage(quote(word), " is not between 1 and 2^30");
  } else if (flag == "time-limit") {
    memory.placement.seconds = parseSeconds(std::string(word));
  } else if (flag == "capacity") {
    memory.placement.capacity = parseAmount(word);
  } else if (flag == "schedule") {
    schedule = parseSchedule(word);
  } else if (flag == "input-shape") {
    for (Assignment& shape : parseAssignments(word)) inputShapes.push_back(std::move(shape));
  } else if (flag == "bound") {
    const size_t equals = word.rfind('=');
    if (equals == std::string_view::npos) failUsage("expected NAME=N, such as boxes=2000, but got ", quote(word));
    memory.bounds[std::string(trimmed(word.substr(0, equals)))] = parseAmount(trimmed(word.substr(equals + 1)));
  } else if (flag == "no-in-place") {
    memory.sharing.inPlace = false;
  } else if (flag == "no-views") {
    memory.sharing.views = false;
  }
}

PlanOptions parsePlanOptions(std::string_view json) {
  const Json object = parseOptionsObject(json);
  const Strings keys = {"strategy",   "alignment", "timeLimit", "capacity", "schedule",
                        "inputShape", "bounds",    "inPlace",   "views"};
  PlanOptions options;
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(keys, key) == 0) failUsage("there is no option ", quote(key), suggestion(key, keys));
    try {
      readPlanJson(key, value, options);
    } catch (const UsageError& error) {
      failUsage(key, ": ", error.what());
    }
  }
  return options;
}

}  // namespace netlathe
