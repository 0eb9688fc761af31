#pragma once

// Where an ONNX file will keep its weights. Call these last, just before saving.

#include "files/model_file.h"

namespace netlathe {

/// Puts every weight in a data file.
void moveWeightsOut(Model& model);

/// Leaves each unchanged weight in the data file that it was read from, and puts changed ones in a new one.
/// The model must then be saved in the folder that it came from.
void leaveWeightsInPlace(const ModelFile& file);

}  // namespace netlathe
