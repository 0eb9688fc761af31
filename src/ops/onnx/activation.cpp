#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs activationOps() { return {}; }

}  // namespace netlathe::onnx
