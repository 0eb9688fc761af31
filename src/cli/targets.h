#pragma once

#include <string>

#include "cli/command.h"

namespace netlathe {

/// What `inspect --target` prints.
std::string inspectForTarget(const std::string& path, const Options& options, bool asJson, Host& host);

}  // namespace netlathe
