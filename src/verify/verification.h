#pragma once

// Running two models in their runtime and comparing their outputs: see docs/verify.md.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/steps.h"
#include "io/source.h"
#include "ir/attribute.h"
#include "runtime/deviation.h"

namespace netlathe {

class RunnableModel;
class Runtimes;

struct VerifyOptions {
  std::string provider = "cpu";
  /// Without one, it suits the models' precision, and a lossy change is judged by `minSnr`.
  std::optional<double> tolerance;
  /// In decibels; nothing for what suits the change. To give it says that the change is lossy.
  std::optional<double> minSnr;
  /// The changed model is known to have been quantized further, which its operators may not show.
  bool quantizes = false;
  /// The seconds that one load or run may take.
  std::optional<double> timeout;
  /// Files of inputs. Without any, inputs are made up.
  std::vector<SourceRef> samples;
};

/// Of one output on one run, from best to worst.
enum class Verdict : uint8_t { Identical, Close, WithinNoise, Approximate, Unstable, Differs };
std::string_view verdictLabel(Verdict verdict);

struct OutputCheck {
  std::string name;
  Deviation deviation;
  /// How far the original strays from itself.
  Deviation noise;
  Verdict verdict = Verdict::Differs;
};

struct RunCheck {
  /// Empty unless the model has signatures.
  std::string signature;
  /// Such as "x: f32[1,3]".
  std::string inputs;
  /// Why it was chosen, such as "an empty cache".
  std::string purpose;
  std::vector<OutputCheck> outputs;

  Verdict verdict() const;
};

/// With the runtime's own optimizer. Latencies are summed over the signatures.
struct Timing {
  double loadSeconds = 0;
  /// The median, and the quartiles around it.
  double runSeconds = 0;
  double lowSeconds = 0;
  double highSeconds = 0;
};

struct Latency {
  Timing original;
  Timing changed;
  /// "faster", "slower" or "no change".
  std::string_view change;
};

enum class Conclusion : uint8_t { Passed, Differs, Fails, NotChecked };
std::string_view conclusionLabel(Conclusion conclusion);

struct Verification {
  Conclusion conclusion = Conclusion::NotChecked;
  /// One line; nothing if it passed.
  std::optional<std::string> failure;
  std::string_view runtimeName;
  /// Its version.
  std::string runtime;
  std::string provider;
  double tolerance = 0;
  /// Only for a lossy change.
  std::optional<double> minSnr;
  std::vector<RunCheck> runs;
  std::optional<Latency> latency;
  /// Sentences about what was not covered.
  Strings notes;

  /// The worst of each figure over all runs, and the sums of the choices.
  std::vector<OutputCheck> outputs() const;
  /// The failure, or a sentence that says what passed.
  std::string message() const;
};

/// Whatever goes wrong with the models, the samples or the runtime is a conclusion, and no Error.
Steps verifyModels(const RunnableModel& original, const RunnableModel& changed, VerifyOptions options,
                   Runtimes& runtimes, Verification& result);

std::string toJson(const Verification& verification);

}  // namespace netlathe
