#include "ops/onnx/families.h"

namespace netlathe::onnx {

OpDefs machineLearningOps() { return {}; }

}  // namespace netlathe::onnx
