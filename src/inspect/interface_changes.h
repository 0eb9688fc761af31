#pragma once

#include "inspect/difference.h"

namespace netlathe {

/// The declared inputs and outputs, the versions and the metadata that differ.
Changes interfaceChanges(const Model& before, const Model& after);

}  // namespace netlathe
