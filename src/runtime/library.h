#pragma once

namespace netlathe {

/// Loads ONNX Runtime's shared library, and gives its `OrtGetApiBase`. The Error says what to install.
void* findRuntimeEntry();

}  // namespace netlathe
