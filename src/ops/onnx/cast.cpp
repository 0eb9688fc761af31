#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs castOps() { return {}; }

}  // namespace netlathe::onnx
