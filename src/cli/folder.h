#pragma once

#include "cli/command.h"

namespace netlathe {

/// `optimize`, where IN is a folder. It fails at the end if any file did.
void runOptimizeFolder(const Arguments& arguments, Host& host);

}  // namespace netlathe
