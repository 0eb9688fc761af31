#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs randomOps() { return {}; }

}  // namespace netlathe::onnx
