#pragma once

#include <string>

namespace netlathe {

/// Loads ONNX Runtime's shared library, and gives its `OrtGetApiBase`. The Error says what to install.
/// `place` is the library or its folder; if it is empty, the usual ones are searched.
void* findRuntimeEntry(const std::string& place);

}  // namespace netlathe
