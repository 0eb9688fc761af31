#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs indexingOps() { return {}; }

}  // namespace netlathe::onnx
