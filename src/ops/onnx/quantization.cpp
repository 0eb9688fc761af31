#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs quantizationOps() { return {}; }

}  // namespace netlathe::onnx
