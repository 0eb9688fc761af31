#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <functional>

#include "base/error.h"
#include "cli/table.h"
#include "options/option_table.h"
#include "targets/profile.h"

namespace netlathe {
namespace {

/// "x:1,3" and "scale:0.5" are assignments, and "C:\a" and "v1:model.onnx" are paths.
bool looksLikeAssignment(std::string_view word) {
  const size_t colon = word.rfind(':');
  if (word.starts_with('-') || colon == std::string_view::npos) return false;
  if (word.find_first_of("/\\", colon) != std::string_view::npos) return false;
  const size_t dot = word.rfind('.');
  return dot == std::string_view::npos || dot < colon || dot + 1 == word.size() ||
         std::isalpha(static_cast<unsigned char>(word[dot + 1])) == 0;
}

bool takesAssignments(std::string_view word) {
  return std::ranges::any_of(optionsOf(), [&](const OptionSpec* spec) {
    return spec->kind == OptionKind::Assignments && word == cat("--", spec->flagName());
  });
}

/// Reads "--input-shape x:1 y:2" as "--input-shape x:1 --input-shape y:2". An option that simply took all the
/// words after it would also take IN and OUT.
Strings repeatAssignmentFlags(const Strings& words) {
  Strings result;
  for (const std::string& word : words) {
    if (result.size() >= 2 && takesAssignments(result[result.size() - 2]) && looksLikeAssignment(word)) {
      result.push_back(std::string(result[result.size() - 2]));
    }
    result.push_back(word);
  }
  return result;
}

/// `take` gets the value each time that the flag is given.
CLI::Option* declareFlag(CLI::App& app, const Flag& flag, const std::function<void(const std::string&)>& take) {
  const std::string name = cat("--", flag.name);
  const std::string help(flag.help);
  if (flag.placeholder.empty()) {
    return app.add_flag_callback(name, [take] { take({}); }, help)->disable_flag_override();
  }
  const auto takeAll = [take, name](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) take(value);
    } catch (const UsageError& error) {
      failUsage(name, ": ", error.what());
    }
    return true;
  };
  return app.add_option(name, takeAll, help)->type_name(std::string(flag.placeholder))->take_all();
}

void declareCommand(CLI::App& program, const Command& command, Invocation& invocation) {
  CLI::App& app = *program.add_subcommand(std::string(command.name), std::string(command.summary));
  Arguments& arguments = invocation.arguments;
  app.group("Commands")->allow_extras();
  app.get_help_ptr()->group("Options");
  app.preparse_callback([&](size_t) { invocation.command = &command; });
  for (const Operand& operand : command.operands) {
    const auto take = [&arguments](const CLI::results_t& values) {
      arguments.operands.push_back(values[0]);
      return true;
    };
    app.add_option(std::string(operand.name), take, std::string(operand.help))->required();
  }
  for (const Flag& flag : command.flags) {
    declareFlag(app, flag, [&](const std::string& value) { arguments.flags[flag.name] = value; });
  }
  for (const OptionSpec* spec : optionsOf(command.name)) {
    const std::string group(command.name == "optimize" ? spec->group : "Options");
    const auto take = [&arguments, spec](const std::string& value) { spec->read(arguments.options, value); };
    declareFlag(app, {spec->flagName(), spec->valueLabel(), spec->help}, take)->group(group);
    if (spec->offName.empty()) continue;
    const auto turnOff = [&arguments, spec](const std::string&) { spec->turn(arguments.options, false); };
    declareFlag(app, {withDashes(spec->offName), "", cat("Turn --", spec->flagName(), " off")}, turnOff)->group(group);
  }
}

/// It stands apart from CLI11's own text, which would wrap its lines.
std::string helpFooter(const Command& command, bool listsTargets) {
  std::string text = command.examples.empty() ? "" : "\nExamples:\n";
  for (const std::string& line : splitAt(command.examples, "\n")) text += cat("  netlathe ", line, '\n');
  if (!listsTargets) return text;
  Table targets("ll");
  for (const BuiltInProfile& profile : builtInProfiles()) {
    targets.addRow({cat("  ", profile.name), findProfile(profile.name).summary});
  }
  return cat(text, "\nTargets:\n", targets.toString());
}

void refuseExtraWords(const CLI::App& app) {
  Strings flags;
  for (const CLI::Option* option : app.get_options()) flags.push_back(option->get_name());
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    if (!word.starts_with('-')) failUsage(quote(word), " is one argument too many for ", app.get_name());
    const std::string flag = word.substr(0, word.find('='));
    failUsage(app.get_name(), " has no option ", quote(flag), suggestion(flag, flags));
  }
}

}  // namespace

Invocation parseCommandLine(const Strings& words, std::span<const Command* const> commands) {
  Invocation invocation;
  CLI::App program("Makes a neural network smaller and faster without changing what it computes.", "netlathe");
  program.allow_windows_style_options(false);
  program.option_defaults()->group("Options");
  program.set_version_flag("--version", "netlathe " NETLATHE_VERSION, "Print the version");
  program.set_help_flag("-h,--help", "Print this help");
  program.get_formatter()->column_width(38);
  program.get_formatter()->label("POSITIONALS", "Arguments");
  program.get_formatter()->label("REQUIRED", "");
  program.require_subcommand(1);
  for (const Command* command : commands) declareCommand(program, *command, invocation);
  program.usage("netlathe IN OUT [OPTIONS]    (short for optimize)\nnetlathe COMMAND ...         (each has a --help)");

  Strings reversed = repeatAssignmentFlags(words);
  std::reverse(reversed.begin(), reversed.end());
  try {
    program.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    const Command& command = invocation.command ? *invocation.command : *commands[0];
    return {.answer = program.help() + helpFooter(command, &command == commands[0])};
  } catch (const CLI::CallForVersion& version) {
    return {.answer = cat(version.what(), '\n')};
  } catch (const CLI::ParseError& error) {
    const std::string name(invocation.command ? invocation.command->name : "");
    if (!name.empty()) refuseExtraWords(*program.get_subcommand(name));
    failUsage(printable(error.what()), "; see netlathe ", name, name.empty() ? "" : " ", "--help");
  }
  refuseExtraWords(*program.get_subcommand(std::string(invocation.command->name)));
  checkOptions(invocation.arguments.options, invocation.command->name);
  return invocation;
}

}  // namespace netlathe
