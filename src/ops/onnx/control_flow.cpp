#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs controlFlowOps() { return {}; }

}  // namespace netlathe::onnx
