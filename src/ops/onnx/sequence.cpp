#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs sequenceOps() { return {}; }

}  // namespace netlathe::onnx
