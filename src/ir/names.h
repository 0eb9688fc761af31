#pragma once

#include "ir/model.h"

namespace netlathe {

/// Makes the names of values unique and not empty, and those of nodes unique, as writers need after a change.
/// The main graph's inputs and outputs keep theirs.
void assignNames(Model& model);

}  // namespace netlathe
