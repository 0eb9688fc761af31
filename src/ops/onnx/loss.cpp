#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs lossOps() { return {}; }

}  // namespace netlathe::onnx
