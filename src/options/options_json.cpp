// Options as the packages and the library pass them.

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "options/option_table.h"

namespace netlathe {
namespace {

struct KindInJson {
  std::string_view name;
  std::string_view takes;
};

/// By kind.
constexpr KindInJson kKindsInJson[] = {
    {"switch", "true or false"},
    {"switch", "true or false"},
    {"count", "a whole number"},
    {"count", "a whole number"},
    {"number", "a number"},
    {"word", "a string"},
    {"names", "an array of strings"},
    {"files", "an array of strings"},
    {"assignments", "an object with an array for each input"},
    {"pairs", "an object with a value for each name"},
};

std::string wordOf(const Json& value) { return value.is_string() ? value.get<std::string>() : dumpJson(value); }

Assignment assignmentFromJson(const std::string& name, const Json& value) {
  Assignment assignment{.name = name};
  for (const Json& item : value.is_array() ? value : Json::array({value})) {
    assignment.items.push_back(item.is_null() ? "?" : wordOf(item));
  }
  return assignment;
}

/// False if the value has the wrong type.
bool readJsonValue(const OptionSpec& spec, const Json& value, Options& options) {
  if (spec.isSwitch()) {
    if (value.is_boolean()) spec.turn(options, value.get<bool>());
    return value.is_boolean();
  }
  const bool takesNumber =
      spec.kind == OptionKind::Count || spec.kind == OptionKind::Amount || spec.kind == OptionKind::Number;
  if (value.is_string() || (takesNumber && value.is_number())) {
    spec.read(options, wordOf(value));
    return true;
  }
  const auto* names = std::get_if<option::Names Options::*>(&spec.member);
  const auto* assignments = std::get_if<option::Assignments Options::*>(&spec.member);
  const auto* pairs = std::get_if<option::Pairs Options::*>(&spec.member);
  if (names ? !value.is_array() : !value.is_object() || (!assignments && !pairs)) return false;
  for (const auto& [key, item] : value.items()) {
    if (names && !item.is_string()) return false;
    if (names) (options.**names).push_back(spec.choose(wordOf(item)));
    if (assignments) (options.**assignments).push_back(assignmentFromJson(key, item));
    if (pairs) (options.**pairs).emplace_back(key, item.is_null() ? "" : wordOf(item));
  }
  return true;
}

void readJsonOption(const std::vector<const OptionSpec*>& specs, const std::string& key, const Json& value,
                    Options& options) {
  Strings keys;
  for (const OptionSpec* spec : specs) {
    keys.emplace_back(spec->name);
    if (!spec->offName.empty() && spec->offName == key && value.is_boolean()) {
      if (value.get<bool>()) spec->turn(options, false);
      return;
    }
    if (spec->name != key) continue;
    try {
      if (readJsonValue(*spec, value, options)) return;
    } catch (const UsageError& error) {
      failUsage(key, ": ", error.what());
    }
    failUsage("the option ", key, " takes ", kKindsInJson[static_cast<size_t>(spec->kind)].takes);
  }
  failUsage("there is no option ", quote(key), suggestion(key, keys));
}

}  // namespace

Options parseOptions(std::string_view json, std::string_view command) {
  const Json object = parseOptionsObject(json);
  const std::vector<const OptionSpec*> specs = optionsOf(command);
  Options options;
  for (const auto& [key, value] : object.items()) readJsonOption(specs, key, value, options);
  checkOptions(options, command);
  return options;
}

std::string describeOptions() {
  Json list = Json::array();
  for (const OptionSpec* spec : optionsOf()) {
    Json& entry = list.emplace_back();
    entry["name"] = spec->name;
    entry["flag"] = cat("--", spec->flagName());
    entry["kind"] = kKindsInJson[static_cast<size_t>(spec->kind)].name;
    entry["isOn"] = spec->kind == OptionKind::OffSwitch;
    entry["offName"] = spec->offName;
    entry["placeholder"] = spec->valueLabel();
    entry["group"] = spec->group;
    entry["help"] = spec->help;
    entry["choices"] = splitWords(spec->choices);
    entry["conflicts"] = splitWords(spec->conflicts);
    entry["needs"] = splitWords(spec->needs);
    entry["commands"] = splitWords(spec->commands);
  }
  return dumpJson(list);
}

}  // namespace netlathe
