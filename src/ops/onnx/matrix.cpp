#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs matrixOps() { return {}; }

}  // namespace netlathe::onnx
