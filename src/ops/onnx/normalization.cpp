#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs normalizationOps() { return {}; }

}  // namespace netlathe::onnx
