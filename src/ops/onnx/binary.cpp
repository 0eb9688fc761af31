#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs binaryOps() { return {}; }

}  // namespace netlathe::onnx
