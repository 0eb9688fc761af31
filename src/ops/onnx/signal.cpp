#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs signalOps() { return {}; }

}  // namespace netlathe::onnx
