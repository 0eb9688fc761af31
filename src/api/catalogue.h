#pragma once

#include <string>
#include <string_view>

#include "rewrite/pass.h"

namespace netlathe {

/// "exact" or "rounding".
std::string_view exactnessLabel(Exactness exactness);

/// The names of a pipeline's passes, in order and each once.
Strings passNamesOf(const Pipeline& pipeline);

/// Every transform, pipeline, pass and rule, as JSON.
std::string describePasses();

}  // namespace netlathe
