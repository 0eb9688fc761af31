#pragma once

// Running two models in their runtime and comparing their outputs: see docs/verify.md.

#include <optional>
#include <string>
#include <vector>

#include "options/assignment.h"
#include "runtime/deviation.h"
#include "verify/runnable_model.h"

namespace netlathe {

struct VerifyOptions {
  std::string provider = "cpu";
  /// Nothing for the one that suits the models' precision.
  std::optional<double> tolerance;
  /// Files of inputs. Without any, inputs are made up.
  Strings inputsFrom;
};

struct OutputCheck {
  std::string name;
  Deviation deviation;
  Deviation noise;
  Verdict verdict = Verdict::Differs;
};

struct RunCheck {
  /// Empty unless the model has signatures.
  std::string signature;
  /// Such as "x: f32[1,3]".
  std::string inputs;
  std::vector<OutputCheck> outputs;
};

/// With the runtime's own optimizer. The latency is the sum over all signatures.
struct Timing {
  double loadSeconds = 0;
  double runSeconds = 0;
};

struct Verification {
  std::string_view runtimeName;
  /// Its version.
  std::string runtime;
  std::string provider;
  double tolerance = 0;
  std::vector<RunCheck> runs;
  Timing original;
  Timing changed;
  /// Sentences about what was not covered.
  Strings notes;
  /// One line; nothing if it passed.
  std::optional<std::string> failure;
};

/// Fails unless the model's runtime and its provider can be loaded. Ask before any long work.
void requireRuntime(const Model& model, const VerifyOptions& options);

/// An Error means that nothing was compared, and says "not checked".
Verification verifyModels(const RunnableModel& original, const RunnableModel& changed, const VerifyOptions& options,
                          FileSystem& files);

std::string toJson(const Verification& verification);

}  // namespace netlathe
