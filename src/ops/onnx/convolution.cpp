#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs convolutionOps() { return {}; }

}  // namespace netlathe::onnx
