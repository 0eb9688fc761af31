#pragma once

// What `verify` shares with `optimize --verify`.

#include <string>

#include "cli/command.h"
#include "verify/verification.h"

namespace netlathe {

inline constexpr Flag kProviderFlag{"provider", "NAME", "Verify with this execution provider, such as cuda"};
inline constexpr Flag kToleranceFlag{"tolerance", "X", "The relative error that is no difference"};

/// From those two flags.
VerifyOptions verifyOptionsOf(const Arguments& arguments, Strings inputsFrom);

/// The model at `path`, with the changes to its inputs and outputs that `options` asks for.
RunnableModel loadRunnable(const std::string& path, const Options& options, Host& host);

std::string verificationText(const Verification& verification);

}  // namespace netlathe
