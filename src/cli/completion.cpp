#include "base/error.h"
#include "cli/command.h"
#include "options/option_table.h"
#include "passes/optimizer.h"

namespace netlathe {
namespace {

constexpr Operand kCompletionOperands[] = {{"SHELL", "bash, zsh or fish"}};

Strings flagNamesOf(const Command& command) {
  Strings names{"help"};
  for (const Flag& flag : command.flags) names.emplace_back(flag.name);
  for (const OptionSpec* spec : optionsOf(command.name)) {
    names.push_back(spec->flagName());
    if (!spec->offName.empty()) names.push_back(withDashes(spec->offName));
  }
  return names;
}

std::string commandWords() {
  Strings names;
  for (const Command* command : allCommands()) names.emplace_back(command->name);
  return join(names, " ");
}

std::string passWords() {
  Strings names;
  for (const Pipeline& pipeline : passCatalogue().pipelines) names.emplace_back(pipeline.name);
  for (const Pass* pass : passCatalogue().passes) {
    names.emplace_back(pass->name);
    for (const Rule& rule : pass->rules) names.emplace_back(rule.name);
  }
  return join(names, " ");
}

/// The flags whose values are known, each with those.
std::vector<std::pair<std::string, std::string>> valueWords() {
  Strings targets;
  for (const BuiltInProfile& profile : builtInProfiles()) targets.emplace_back(profile.name);
  std::vector<std::pair<std::string, std::string>> words{
      {"passes", passWords()}, {"skip", passWords()}, {"target", join(targets, " ")}};
  for (const OptionSpec* spec : optionsOf()) {
    if (!spec->choices.empty()) words.emplace_back(spec->flagName(), spec->choices);
  }
  return words;
}

std::string bashCompletion() {
  std::string values;
  for (const auto& [flag, words] : valueWords()) values += cat("    --", flag, ") words='", words, "' ;;\n");
  std::string cases;
  for (const Command* command : allCommands().subspan(1)) {
    cases += cat("      ", command->name, ") words='--", join(flagNamesOf(*command), " --"), "' ;;\n");
  }
  return cat("_netlathe() {\n  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=\n",
             "  case $before in\n", values, "  esac\n  if [[ $word == -* ]]; then\n    case ${COMP_WORDS[1]} in\n",
             cases, "      *) words='--", join(flagNamesOf(*allCommands()[0]), " --"), "' ;;\n    esac\n",
             "  elif ((COMP_CWORD == 1)); then\n    words='", commandWords(), "'\n  fi\n",
             "  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F _netlathe netlathe\n");
}

std::string fishCompletion() {
  std::string script = cat("complete -c netlathe -n __fish_use_subcommand -a '", commandWords(), "'\n");
  for (const Command* command : allCommands()) {
    for (const std::string& flag : flagNamesOf(*command)) {
      script += cat("complete -c netlathe -n '__fish_seen_subcommand_from ", command->name, "' -l ", flag, '\n');
    }
  }
  for (const auto& [flag, words] : valueWords())
    script += cat("complete -c netlathe -l ", flag, " -x -a '", words, "'\n");
  return script;
}

void runCompletion(const Arguments& arguments, Host& host) {
  const std::string& shell = arguments.operands[0];
  if (shell == "bash") return host.print(bashCompletion());
  if (shell == "zsh") return host.print("autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion());
  if (shell == "fish") return host.print(fishCompletion());
  failUsage("there is no completion for ", quote(shell), "; choose bash, zsh or fish");
}

}  // namespace

const Command kCompletionCommand{
    .name = "completion",
    .summary = "Print a script that lets a shell complete commands, options and passes",
    .operands = kCompletionOperands,
    .run = runCompletion,
};

}  // namespace netlathe
