#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs microsoftOps() { return {}; }

}  // namespace netlathe::onnx
