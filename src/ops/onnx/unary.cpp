#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs unaryOps() { return {}; }

}  // namespace netlathe::onnx
