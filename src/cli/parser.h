#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace netlathe {

struct Invocation {
  /// Null when the words ask for help or the version, which is then the `answer`.
  const Command* command = nullptr;
  Arguments arguments;
  std::string answer;
};

/// Throws UsageError. This is the only part that includes CLI11, which is slow to compile.
Invocation parseCommandLine(const Strings& words, std::span<const Command* const> commands);

}  // namespace netlathe
