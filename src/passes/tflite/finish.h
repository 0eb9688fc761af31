#pragma once

#include "ir/model.h"

namespace netlathe::tflite {

/// Makes a rewritten and sorted model fit for a runtime: every value has its type, and an arena plan is current.
void finish(Model& model);

}  // namespace netlathe::tflite
