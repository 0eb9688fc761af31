#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs movementOps() { return {}; }

}  // namespace netlathe::onnx
