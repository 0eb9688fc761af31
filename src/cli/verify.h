#pragma once

// What `verify` shares with `optimize --verify`.

#include <string>

#include "verify/verification.h"

namespace netlathe {

std::string verificationText(const Verification& verification);

}  // namespace netlathe
