#include "cli/command_line.h"

#include <algorithm>

#include "base/failure.h"
#include "cli/command.h"
#include "cli/parser.h"
#include "cli/peer_flags.h"

namespace netlathe {
namespace {

constexpr const Command* kCommands[] = {&kOptimizeCommand, &kConvertCommand,   &kMergeCommand,  &kInspectCommand,
                                        &kDiffCommand,     &kPlanCommand,      &kVerifyCommand, &kPassesCommand,
                                        &kTargetsCommand,  &kCompletionCommand};

bool asksAboutProgram(std::string_view word) { return word == "--help" || word == "-h" || word == "--version"; }

/// Turns "IN OUT" into "optimize IN OUT", but does not take a mistyped command for a file.
Strings withCommand(Strings words, FileSystem& files) {
  if (words.empty()) failUsage("expected IN OUT, or a command; see netlathe --help");
  Strings names;
  for (const Command* command : kCommands) names.emplace_back(command->name);
  const std::string& first = words[0];
  if (asksAboutProgram(first) || std::find(names.begin(), names.end(), first) != names.end()) return words;
  if (!first.starts_with('-') && first.find_first_of("./\\") == std::string::npos &&
      files.kind(first) == FileKind::Missing) {
    failUsage(quote(first), " is neither a command nor a file", suggestion(first, names));
  }
  words.insert(words.begin(), names[0]);
  return words;
}

}  // namespace

std::span<const Command* const> allCommands() { return kCommands; }

int runCommandLine(const Strings& words, Host& host) {
  try {
    const Strings named = withCommand(words, host.files());
    const Invocation invocation =
        parseCommandLine(named[0] == kOptimizeCommand.name ? translatePeerFlags(named) : named, kCommands);
    if (invocation.command) {
      invocation.command->run(invocation.arguments, host);
    } else {
      host.print(invocation.answer);
    }
    return 0;
  } catch (...) {
    const Failure failure = currentFailure();
    host.printError(cat("netlathe: ", failure.message, '\n'));
    return failure.isUsage ? 2 : 1;
  }
}

}  // namespace netlathe
