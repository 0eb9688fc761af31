#pragma once

#include "ir/model.h"

namespace netlathe::tflite {

/// Places the main graph's tensors for the present order of its nodes, and sets the metadata by which TFLite Micro
/// follows that plan. Every value has its stated type.
void embedArenaPlan(Model& model);

}  // namespace netlathe::tflite
