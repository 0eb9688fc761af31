#pragma once

// ONNX Runtime through its C API, which is loaded when it is first needed. Each call that fails throws Error.

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/attribute.h"
#include "kernels/array.h"

namespace netlathe {

/// Inputs by name.
using Feed = std::map<std::string, Array>;
/// One output: a tensor, or all the tensors in a sequence, map or optional.
using Tensors = std::vector<Array>;

/// Such as "1.32.0".
std::string runtimeVersion();

/// Fails unless the runtime has the provider: "cuda", "CUDA" or "CUDAExecutionProvider".
void requireProvider(std::string_view provider);

class Session {
 public:
  /// `optimizes` turns the runtime's own optimizer on.
  Session(const std::string& path, std::string_view provider, bool optimizes);

  double loadSeconds() const { return loadSeconds_; }
  std::vector<Tensors> run(const Feed& feed, const Strings& outputs);
  /// Of the last run, without copying inputs and outputs.
  double runSeconds() const { return runSeconds_; }

 private:
  std::shared_ptr<void> session_;
  double loadSeconds_ = 0;
  double runSeconds_ = 0;
};

}  // namespace netlathe
