#pragma once

// Between the forms that ONNX files use and the one form that rules know.

#include "ir/model.h"

namespace netlathe {

/// Turns Constant nodes, and the initializers that old files list as inputs, into constants.
void prepareModel(Model& model);

/// Makes an optimized and inferred model fit to be written: order, names, declarations, and constants in the form
/// that their place demands.
void finishModel(Model& model);

}  // namespace netlathe
