#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs resamplingOps() { return {}; }

}  // namespace netlathe::onnx
