#include "api/quantizing.h"

#include <utility>

#include "passes/opset/convert.h"
#include "passes/optimizer.h"
#include "passes/quantize/quantize.h"
#include "runtime/runtime.h"

namespace netlathe {
namespace {

/// Without a target, the result is for ONNX Runtime on a CPU.
QuantizedForms formsOf(const Job& job) {
  const Profile& target = job.target;
  if (job.options.target.empty()) return QuantizedForms::Cpu;
  if (!target.operators) return QuantizedForms::Linear;
  if (target.has("com.microsoft.MatMulIntegerToFloat")) return QuantizedForms::Cpu;
  if (target.has("com.microsoft.MatMulNBits") && target.has("com.microsoft.GatherBlockQuantized")) {
    return QuantizedForms::Gpu;
  }
  if (!target.has("DequantizeLinear") || !target.has("QuantizeLinear")) return QuantizedForms::Plain;
  // A back end that compiles for fixed sizes runs a node in integers only if its result is quantized too.
  if (target.staticShapes) return QuantizedForms::Enclosed;
  return target.has("QLinearConv") ? QuantizedForms::Linear : QuantizedForms::Symmetric;
}

/// Throws unless the options go together.
QuantizeSettings quantizeSettingsOf(const Job& job) {
  const Options& options = job.options;
  QuantizeSettings settings{.mode = parseQuantizeMode(options.quantize),
                            .forms = formsOf(job),
                            .runtimes = job.environment.runtimes,
                            .maxError = options.maxError};
  const bool isStatic = settings.mode == QuantizeMode::Int8Static;
  if (options.inputsFrom.empty()) {
    if (isStatic) failUsage("--quantize int8-static needs samples: --inputs-from names them, and int8 needs none");
    if (options.maxError) failUsage("--max-error needs samples: --inputs-from names them");
    return settings;
  }
  if (isStatic && options.fp16) failUsage("--quantize int8-static and --fp16 do not go together");
  if (options.fp16Io) failUsage("--quantize takes no samples together with --fp16-io");
  if (!settings.runtimes) failUsage("quantizing with samples needs a runtime, and there is none here");
  for (const std::string& name : options.inputsFrom) settings.samples.push_back(job.environment.open(name));
  return settings;
}

}  // namespace

Steps runQuantizeOpset(Job& job) {
  const QuantizeSettings settings = quantizeSettingsOf(job);
  checkQuantizable(job.model);
  if (!settings.samples.empty()) {
    Run check = settings.runtimes->of(job.model).require();
    while (!check.isDone()) co_yield 0;
    check.take();
  }
  const int64_t opset = opsetForQuantizing(job.model, settings);
  const int64_t before = job.model.opsetVersion();
  if (job.options.opset && std::cmp_less(*job.options.opset, opset)) {
    failUsage("--quantize ", job.options.quantize, " needs opset ", opset, " here, which --opset forbids");
  }
  if (job.options.opset || before >= opset) co_return;
  std::optional<std::string> refusal;
  for (Steps run = convertOpset(job.model, opset, job.passes(), job.log, refusal, job.userRules); run.step();) {
    co_yield run.progress();
  }
  if (refusal) fail("quantizing needs opset ", opset, ": ", *refusal);
  job.report.hints.push_back(cat("The opset rose from ", before, " to ", opset, ", which the quantized forms need."));
}

Steps runQuantize(Job& job) {
  QuantizationRecord& record = job.report.quantization.emplace();
  for (Steps run = quantizeModel(job.model, quantizeSettingsOf(job), record, job.log); run.step();)
    co_yield run.progress();
  job.report.hints.insert(job.report.hints.end(), record.notes.begin(), record.notes.end());
}

}  // namespace netlathe
