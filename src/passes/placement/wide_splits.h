#pragma once

#include <cstddef>

#include "rewrite/rewriter.h"

namespace netlathe {

/// Makes each Split into more than `most` parts of known sizes a tree of Splits. The model is inferred.
void limitSplits(Rewriter& rewriter, size_t most);

}  // namespace netlathe
