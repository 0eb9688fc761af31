#pragma once

#include "api/pipeline.h"

namespace netlathe {

inline bool quantizes(const Options& options) { return !options.quantize.empty(); }

/// Refuses what cannot be quantized before any long work, and raises the opset if the forms need that.
Steps runQuantizeOpset(Job& job);
Steps runQuantize(Job& job);

}  // namespace netlathe
