#pragma once

// The rows of options.def, for all that is derived from them.

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "options/options.h"

namespace netlathe {

enum class OptionKind : uint8_t { Switch, OffSwitch, Count, Amount, Number, Word, Names, Files, Assignments, Pairs };

/// Lists have spaces between their words.
struct OptionSpec {
  template <typename... Types>
  using MemberOf = std::variant<Types Options::*...>;

  OptionKind kind;
  std::string_view name;
  MemberOf<option::Switch, option::OffSwitch, option::Count, option::Number, option::Word, option::Names,
           option::Assignments, option::Pairs>
      member;
  std::string_view group;
  std::string_view help;
  /// Without "--", where it is not the name with dashes.
  std::string_view flag;
  /// A second name, which turns a switch off again.
  std::string_view offName;
  /// What help calls the value, where the kind does not say enough.
  std::string_view placeholder;
  /// The only words that it takes.
  std::string_view choices;
  /// The options that it cannot be combined with.
  std::string_view conflicts;
  /// It has no effect without one of these, in a command that has any of them.
  std::string_view needs;
  std::string_view commands = "optimize";

  bool isSwitch() const { return kind == OptionKind::Switch || kind == OptionKind::OffSwitch; }
  std::string flagName() const;
  /// Empty for a switch.
  std::string valueLabel() const;
  bool isGiven(const Options& options) const;
  /// Sets the option, or adds to its list, from a word of the command line. A switch ignores the word.
  void read(Options& options, std::string_view word) const;
  /// Sets a switch.
  void turn(Options& options, bool on) const;
  /// Fails unless it takes the word.
  std::string choose(std::string_view word) const;
};

/// Of every command if `command` is empty.
std::vector<const OptionSpec*> optionsOf(std::string_view command = {});

/// "fp16Io" gives "fp16-io".
std::string withDashes(std::string_view name);

/// Throws UsageError for options that conflict, or that would have no effect. Messages call them by their flags.
void checkOptions(const Options& options, std::string_view command);

/// The table as a JSON array.
std::string describeOptions();

}  // namespace netlathe
