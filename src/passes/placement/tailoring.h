#pragma once

#include "rewrite/pass_manager.h"

namespace netlathe {

/// The rewrites that depend on where the target places each node. They come last, as other rules would undo them.
/// The request is tailored.
Steps fitToPlacement(Model& model, PassRequest request, RewriteLog& log);

}  // namespace netlathe
