#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs attentionOps() { return {}; }

}  // namespace netlathe::onnx
