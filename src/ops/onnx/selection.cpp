#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs selectionOps() { return {}; }

}  // namespace netlathe::onnx
