#include "api/transforms.h"
#include "ops/onnx/dialect.h"
#include "passes/half/half_precision.h"
#include "passes/opset/convert.h"
#include "runtime/sample_inputs.h"

namespace netlathe {

Steps runOpset(Job& job) {
  checkTargetOpset(job.model, *job.options.opset);
  const auto opset = static_cast<int64_t>(*job.options.opset);
  std::optional<std::string> refusal;
  for (Steps run = convertOpset(job.model, opset, job.passes(), job.log, refusal, job.userRules); run.step();) {
    co_yield run.progress();
  }
  if (refusal) fail(*refusal);
}

Steps runHalfPrecision(Job& job) {
  const Options& options = job.options;
  HalfPrecisionSettings settings{.computes = options.fp16 || options.fp16Io,
                                 .changesInterface = options.fp16Io,
                                 .storesAllWeights = options.fp16Weights,
                                 .runtimes = job.environment.runtimes};
  for (const std::string& name : settings.computes ? options.inputsFrom : Strings()) {
    settings.samples.push_back(readSampleInputs(job.model, *job.environment.open(name)));
  }
  HalfPrecisionRecord& record = job.report.halfPrecision.emplace();
  for (Steps run = convertToHalfPrecision(job.model, std::move(settings), record, job.log); run.step();)
    co_yield run.progress();
  if (record.nodes + record.constants == 0 && job.model.opsetVersion(onnx::kMachineLearningDomain) != 0) {
    job.report.hints.emplace_back(
        "Nothing computes in float16: the operators of ai.onnx.ml, such as trees, have no such form.");
  }
}

}  // namespace netlathe
