#pragma once

// An outside program that runs models. It is found when it is first needed. Each call that fails throws Error.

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

struct RunResult {
  std::vector<Tensors> outputs;
  /// Of the run itself.
  double seconds = 0;
};

/// A loaded model. It keeps the model's state from run to run.
class RuntimeSession {
 public:
  RuntimeSession() = default;
  RuntimeSession(const RuntimeSession&) = delete;
  RuntimeSession& operator=(const RuntimeSession&) = delete;
  virtual ~RuntimeSession() = default;

  virtual double loadSeconds() const = 0;
  virtual RunResult run(const Feed& feed, const Strings& outputs) = 0;
};

struct SessionOptions {
  std::string provider;
  /// Turns the runtime's own optimizer on.
  bool optimizes = false;
  /// The signature to run; empty for the main graph.
  std::string signature;
  /// What to call the main graph's inputs and outputs, for a format that knows them by position.
  Strings inputs;
  Strings outputs;
};

struct Runtime {
  std::string_view name;
  /// Such as "1.32.0".
  std::string (*version)();
  /// Fails unless the runtime is installed and has the provider. The Error says what to install.
  void (*requireProvider)(std::string_view provider);
  /// The file may be removed once it is open.
  std::unique_ptr<RuntimeSession> (*open)(const std::string& path, const SessionOptions& options);
};

/// Its providers go by names such as "cuda", "CUDA" or "CUDAExecutionProvider".
extern const Runtime kOnnxRuntime;
/// Its providers are "cpu" and "xnnpack".
extern const Runtime kLiteRt;

}  // namespace netlathe
