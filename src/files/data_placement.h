#pragma once

// Where an ONNX file will keep its weights. Call these last, just before saving.

#include "files/model_file.h"

namespace netlathe {

/// Puts every weight in a data file.
void moveWeightsOut(Model& model);

/// Runtimes follow a link out of the folder only for a model that is itself a link to that place, and no new one is.
bool canBeReused(const Source& data);

/// Leaves each unchanged weight in the data file that it was read from, and puts the others in a new one.
/// The model must then be saved in the folder that it came from.
void leaveWeightsInPlace(const ModelFile& file);

/// The same for a folder that holds copies of those data files. Changed weights go into the model's own file, so that
/// no file is added unless that grows too large.
void keepDataFiles(const ModelFile& file);

/// The data files in which `leaveWeightsInPlace` has left weights.
std::vector<SourceRef> reusedDataFiles(const Model& model);

}  // namespace netlathe
