#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs shapeOps() { return {}; }

}  // namespace netlathe::onnx
