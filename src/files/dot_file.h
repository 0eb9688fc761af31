#pragma once

#include <string>

#include "ir/model.h"
#include "tensor/output_plan.h"

namespace netlathe {

/// A drawing for Graphviz, with the inferred types on its edges. A broken model is drawn without them.
OutputFiles planDot(const Model& model, const std::string& name, const std::string& dataName);

}  // namespace netlathe
