#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "options/assignment.h"
#include "rewrite/settings.h"

namespace netlathe {

/// What an optimization can be asked for. `optionTable` describes each member.
struct Options : RewriteSettings {
  Strings passes;
  Strings skip;
  Strings keep;
  Strings inputs;
  Strings outputs;
  std::vector<Assignment> inputShapes;
  std::vector<Assignment> inputValues;
  std::string schedule;
  bool freezeInitializers = false;
  bool distrustDimNames = false;
  bool provenance = false;
  std::optional<uint64_t> opset;
  bool fp16 = false;
  bool fp16Io = false;
  bool fp16Weights = false;
  Strings inputsFrom;
  std::string target;
};

/// One option of the command line, the package and the page.
struct OptionSpec {
  using Switch = bool Options::*;
  using Count = std::optional<uint64_t> Options::*;
  using Word = std::string Options::*;
  using Names = Strings Options::*;
  using Assignments = std::vector<Assignment> Options::*;

  /// As the command line spells it after "--". JSON has it in camel case.
  std::string_view flag;
  std::variant<Switch, Count, Names, Assignments, Word> member;
  /// What help calls the value; empty for a switch.
  std::string_view placeholder;
  std::string_view group;
  std::string_view help;

  bool isSwitch() const { return std::holds_alternative<Switch>(member); }
  std::string key() const;
  /// Sets the option, or adds to its list, from a word of the command line. A switch ignores the word.
  void read(Options& options, std::string_view word) const;
};

std::span<const OptionSpec> optionTable();

/// Reads a JSON object such as {"skip": ["fold"], "inputShape": {"x": [1, "n"]}}. Any option that takes a value also
/// takes the command line's text for it. An unknown key or a wrong type is a UsageError.
Options parseOptions(std::string_view json);

/// The table as a JSON array.
std::string describeOptions();

}  // namespace netlathe
