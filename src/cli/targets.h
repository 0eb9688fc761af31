#pragma once

#include <string>

#include "api/target.h"

namespace netlathe {

std::string targetFitText(const TargetFit& fit);

}  // namespace netlathe
