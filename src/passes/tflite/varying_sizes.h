#pragma once

#include "ir/model.h"

namespace netlathe::tflite {

/// Some files state a number for a size that varies with the data, and runtimes resize such a tensor as they go.
/// Marks as kept every node that may see one, so that no rule relies on the number.
void keepNodesWithMisstatedSizes(Model& model);

}  // namespace netlathe::tflite
