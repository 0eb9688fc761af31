#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs recurrentOps() { return {}; }

}  // namespace netlathe::onnx
