#pragma once

#include "cli/host.h"
#include "ir/attribute.h"

namespace netlathe {

/// Runs `netlathe WORDS...` and returns its exit status: 0 done, 1 bad input or a failed check, 2 wrong usage.
int runCommandLine(const Strings& words, Host& host);

}  // namespace netlathe
