#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs reductionOps() { return {}; }

}  // namespace netlathe::onnx
