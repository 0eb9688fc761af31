#pragma once

#include <memory>
#include <string>

#include "runtime/runtime.h"

namespace netlathe {

/// Each is empty for the search that docs/verify.md describes.
struct RuntimePlaces {
  /// ONNX Runtime's shared library, or its folder.
  std::string onnxLibrary;
  /// A Python that has LiteRT.
  std::string python;
};

/// Each runtime gets a process of its own, except on Windows. Not part of the WebAssembly build.
std::unique_ptr<Runtimes> nativeRuntimes(RuntimePlaces places = {});

}  // namespace netlathe
