#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs poolingOps() { return {}; }

}  // namespace netlathe::onnx
