#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cli/host.h"
#include "options/options.h"

namespace netlathe {

/// A required word of a command, such as IN.
struct Operand {
  std::string_view name;
  std::string_view help;
};

/// An option that only the command line has. Those that it shares with the packages are in options/options.def.
struct Flag {
  /// Without "--".
  std::string_view name;
  /// What help calls the value; empty for a switch.
  std::string_view placeholder;
  std::string_view help;
};

struct Arguments {
  /// One for each of the command's operands.
  Strings operands;
  std::map<std::string_view, std::string> flags;
  Options options;

  bool has(const Flag& flag) const { return flags.contains(flag.name); }
  std::optional<std::string> value(const Flag& flag) const {
    return has(flag) ? std::optional(flags.at(flag.name)) : std::nullopt;
  }
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::span<const Operand> operands;
  std::span<const Flag> flags;
  /// Lines for its help.
  std::string_view examples;
  /// It fails by throwing Error, or UsageError.
  void (*run)(const Arguments&, Host&) = nullptr;
};

inline constexpr Operand kInputOperand{"IN", "The model to read. Its format is recognized by its content"};
inline constexpr Operand kOutputOperand{"OUT", "The file to write, which may be IN. Its ending picks the format"};
inline constexpr Flag kJsonFlag{"json", "", "Print JSON"};
inline constexpr Flag kQuietFlag{"quiet", "", "Print neither the table nor progress"};

// Each is defined in a file of its name, and listed in command_line.cpp.
extern const Command kOptimizeCommand;
extern const Command kConvertCommand;
extern const Command kMergeCommand;
extern const Command kInspectCommand;
extern const Command kDiffCommand;
extern const Command kPlanCommand;
extern const Command kPassesCommand;
extern const Command kTargetsCommand;
extern const Command kVerifyCommand;
extern const Command kCompletionCommand;

/// The first runs when none is named.
std::span<const Command* const> allCommands();

}  // namespace netlathe
