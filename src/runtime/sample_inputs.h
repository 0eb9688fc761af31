#pragma once

#include <vector>

#include "io/source.h"
#include "ir/eval_context.h"
#include "ir/model.h"

namespace netlathe {

/// A value for each input of the model, from the array of its name in an .npz file. An input that has a default may
/// be missing, and then has the kind Unknown. Other arrays are ignored. An .npy file serves a model with one input.
/// Throws Error, with the file's name, unless each array has the declared type and sizes.
std::vector<Datum> readSampleInputs(const Model& model, const Source& file);
/// The same for the inputs of any graph. An array may also have the input's name in `otherNames`.
std::vector<Datum> readSampleInputs(const Graph& graph, const Strings& otherNames, const Source& file);

}  // namespace netlathe
