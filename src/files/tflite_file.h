#pragma once

#include <string>

#include "ir/model.h"
#include "tensor/output_plan.h"

namespace netlathe {

/// A model that was written by hand may leave out the types that inference can find.
OutputFiles planTfliteFile(const Model& model, const std::string& name, const std::string& dataName);

}  // namespace netlathe
