#pragma once

#include "ir/model.h"

namespace netlathe {

/// Makes the output "logits", or else the first, hold only the last position of its axes batch, position and token.
/// The rule gather-earlier then spares the other positions the work.
void keepLastLogits(Model& model);

}  // namespace netlathe
