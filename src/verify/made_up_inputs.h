#pragma once

#include "verify/input_space.h"

namespace netlathe {

/// Whether the inputs would take too much memory.
bool isTooLargeToMakeUp(const InputSpace& space, const InputPlan& plan);

/// The same on every machine.
Feed makeUpInputs(const InputSpace& space, const InputPlan& plan);

}  // namespace netlathe
