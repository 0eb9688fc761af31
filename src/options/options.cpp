#include "options/options.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.h"
#include "base/json.h"

namespace netlathe {
namespace {

constexpr std::string_view kInterfaceGroup = "Inputs and outputs";
constexpr std::string_view kRewriteGroup = "Rewrites";
constexpr std::string_view kConversionGroup = "Conversions";
constexpr std::string_view kCheckGroup = "Checks";

constexpr OptionSpec kOptionTable[] = {
    {"input-shape", &Options::inputShapes, "NAME:SIZES", kInterfaceGroup,
     "Fix or name the sizes of an input, as in x:1,3,224,224 or x:batch,?,?,?"},
    {"input-value", &Options::inputValues, "NAME:VALUES", kInterfaceGroup,
     "Make an input a constant; one value fills all of it"},
    {"inputs", &Options::inputs, "NAMES", kInterfaceGroup, "Cut the graph at these values, which become the inputs"},
    {"outputs", &Options::outputs, "NAMES", kInterfaceGroup, "Keep only what these values need, as the outputs"},
    {"freeze-initializers", &Options::freezeInitializers, "", kInterfaceGroup,
     "Make the inputs that have a default constants, so that they can be folded"},
    {"distrust-dim-names", &Options::distrustDimNames, "", kInterfaceGroup,
     "Do not assume that input sizes with the same name are equal"},
    {"target", &Options::target, "NAME", kRewriteGroup, "Optimize for this back end, or for the profile in this file"},
    {"passes", &Options::passes, "NAMES", kRewriteGroup, "Run only these pipelines, passes or rules"},
    {"skip", &Options::skip, "NAMES", kRewriteGroup, "Leave out these pipelines, passes or rules"},
    {"keep", &Options::keep, "NAMES", kRewriteGroup,
     "Leave these nodes, or the producers of these values, as they are"},
    {"exact", &Options::exact, "", kRewriteGroup, "Apply only rules that do not change rounding"},
    {"fold-dequantize", &Options::foldDequantize, "", kRewriteGroup,
     "Also fold the dequantizing of constants, which makes weights larger"},
    {"schedule", &Options::schedule, "ORDER", kRewriteGroup,
     "Write the nodes in this order: file (the default), memory for a low peak, bfs or dfs"},
    {"opset", &Options::opset, "N", kConversionGroup, "Move the model up or down to this ONNX opset, from 11 on"},
    {"fp16", &Options::fp16, "", kConversionGroup, "Compute in float16 where that is safe"},
    {"fp16-io", &Options::fp16Io, "", kConversionGroup, "Do that, and make the float32 inputs and outputs float16"},
    {"fp16-weights", &Options::fp16Weights, "", kConversionGroup,
     "Store weights in float16, also where they are used in float32"},
    {"inputs-from", &Options::inputsFrom, "FILES", kConversionGroup,
     "Sample inputs, as .npz or .npy: what they show to need float32 keeps it"},
    {"check-rewrites", &Options::checkRewrites, "", kCheckGroup,
     "Evaluate both sides of each rewrite and compare them"},
    {"validate-each-pass", &Options::validateEachPass, "", kCheckGroup,
     "Verify the graph after each pass, and name the pass that breaks it"},
    {"stop-after", &Options::stopAfter, "N", kCheckGroup, "Stop after N rewrites, to find a faulty one by bisection"},
    {"provenance", &Options::provenance, "", kCheckGroup, "Report the original nodes that each new node comes from"},
};

/// In the order of the alternatives of `OptionSpec::member`.
constexpr std::array<std::string_view, 5> kOptionKinds = {"switch", "count", "names", "assignments", "word"};
constexpr std::array<std::string_view, 5> kOptionTypes = {"true or false", "a whole number", "an array of strings",
                                                          "an object with an array for each input", "a string"};

uint64_t parseOptionCount(std::string_view word) {
  uint64_t count = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), count);
  if (error != std::errc() || end != word.data() + word.size()) failUsage(quote(word), " is not a whole number");
  return count;
}

Assignment assignmentFromJson(const std::string& name, const Json& value) {
  Assignment assignment{.name = name};
  for (const Json& item : value.is_array() ? value : Json::array({value})) {
    assignment.items.push_back(item.is_string() ? item.get<std::string>() : item.is_null() ? "?" : dumpJson(item));
  }
  return assignment;
}

/// False if the value has the wrong type.
bool readJsonOption(const OptionSpec& spec, const Json& value, Options& options) {
  if (const auto* member = std::get_if<OptionSpec::Switch>(&spec.member)) {
    if (value.is_boolean()) options.** member = value.get<bool>();
    return value.is_boolean();
  }
  if (value.is_string()) {
    spec.read(options, value.get<std::string>());
    return true;
  }
  if (const auto* member = std::get_if<OptionSpec::Count>(&spec.member)) {
    if (value.is_number_unsigned()) options.** member = value.get<uint64_t>();
    return value.is_number_unsigned();
  }
  if (const auto* member = std::get_if<OptionSpec::Names>(&spec.member)) {
    if (!value.is_array()) return false;
    for (const Json& name : value) {
      if (!name.is_string()) return false;
      (options.**member).push_back(name.get<std::string>());
    }
    return true;
  }
  if (!value.is_object() || std::holds_alternative<OptionSpec::Word>(spec.member)) return false;
  auto& assignments = options.*std::get<OptionSpec::Assignments>(spec.member);
  for (const auto& [name, items] : value.items()) assignments.push_back(assignmentFromJson(name, items));
  return true;
}

}  // namespace

std::string OptionSpec::key() const {
  std::string text;
  for (size_t i = 0; i < flag.size(); ++i) text += flag[i] == '-' ? static_cast<char>(flag[++i] - 'a' + 'A') : flag[i];
  return text;
}

void OptionSpec::read(Options& options, std::string_view word) const {
  if (const auto* enabled = std::get_if<Switch>(&member)) {
    options.** enabled = true;
  } else if (const auto* count = std::get_if<Count>(&member)) {
    options.** count = parseOptionCount(trimmed(word));
  } else if (const auto* text = std::get_if<Word>(&member)) {
    options.** text = trimmed(word);
  } else if (const auto* names = std::get_if<Names>(&member)) {
    const Strings pieces = splitAt(word, ",");
    if (pieces.empty()) failUsage("expected names with commas between them, but the value is empty");
    (options.**names).insert((options.**names).end(), pieces.begin(), pieces.end());
  } else {
    for (Assignment& assignment : parseAssignments(word)) {
      (options.*std::get<Assignments>(member)).push_back(std::move(assignment));
    }
  }
}

std::span<const OptionSpec> optionTable() { return kOptionTable; }

Options parseOptions(std::string_view json) {
  const Json object = parseOptionsObject(json);
  Strings keys;
  for (const OptionSpec& spec : kOptionTable) keys.push_back(spec.key());
  Options options;
  for (const auto& [key, value] : object.items()) {
    const auto found = std::find(keys.begin(), keys.end(), key);
    if (found == keys.end()) failUsage("there is no option ", quote(key), suggestion(key, keys));
    const OptionSpec& spec = kOptionTable[found - keys.begin()];
    if (!readJsonOption(spec, value, options)) {
      failUsage("the option ", key, " takes ", kOptionTypes[spec.member.index()]);
    }
  }
  return options;
}

std::string describeOptions() {
  Json list = Json::array();
  for (const OptionSpec& spec : kOptionTable) {
    Json& entry = list.emplace_back();
    entry["name"] = spec.key();
    entry["flag"] = cat("--", spec.flag);
    entry["kind"] = kOptionKinds[spec.member.index()];
    entry["placeholder"] = spec.placeholder;
    entry["group"] = spec.group;
    entry["help"] = spec.help;
  }
  return dumpJson(list);
}

}  // namespace netlathe
