#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs stringOps() { return {}; }

}  // namespace netlathe::onnx
