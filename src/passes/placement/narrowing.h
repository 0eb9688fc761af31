#pragma once

#include "rewrite/rewriter.h"
#include "targets/profile.h"

namespace netlathe {

/// Makes an inferred ONNX model compute in i32 instead of i64, wherever the numbers are proved to fit and the target
/// is left with fewer fall-backs. No result changes, nor does the type of an input or output.
void narrowIntegers(Rewriter& rewriter, const Profile& profile);

}  // namespace netlathe
