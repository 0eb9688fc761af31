#pragma once

#include "passes/adapt/ports.h"

namespace netlathe {

/// Adds `second` to `first`, both verified and of ONNX, and spoils `second`. Each pair of names feeds an output or an
/// input of the first into an input of the second. Without any, outputs feed the inputs of their names, or the only
/// output feeds the only input. The result shares the tensors of both, and must be optimized before it is written.
/// Returns what the user should know.
Strings mergeModels(Model& first, Model& second, NamePairs names);

}  // namespace netlathe
