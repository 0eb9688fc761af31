#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs reshapeOps() { return {}; }

}  // namespace netlathe::onnx
