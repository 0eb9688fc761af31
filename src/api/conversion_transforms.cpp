#include "api/transforms.h"
#include "passes/half/half_precision.h"
#include "passes/opset/convert.h"
#include "passes/optimizer.h"
#include "runtime/sample_inputs.h"

namespace netlathe {

Steps runOpset(Job& job) {
  checkTargetOpset(job.model, *job.options.opset);
  const auto opset = static_cast<int64_t>(*job.options.opset);
  PassRequest first = job.passes();
  // An older opset wants constants in many places where a newer one takes any value. On the way up, optimizing comes
  // first only if a node cannot be expressed as it is.
  if (opset < job.model.opsetVersion()) {
    for (std::string& fusion : fusionsBeyond(opset)) first.skip.push_back(std::move(fusion));
  } else if (!convertOpset(job.model, opset, job.log)) {
    co_return;
  }
  for (Steps run = optimizeModel(job.model, first, job.log, job.userRules); run.step();) co_yield run.progress();
  if (const auto refusal = convertOpset(job.model, opset, job.log)) fail(*refusal);
}

Steps runHalfPrecision(Job& job) {
  const Options& options = job.options;
  HalfPrecisionSettings settings{.computes = options.fp16 || options.fp16Io,
                                 .changesInterface = options.fp16Io,
                                 .storesAllWeights = options.fp16Weights};
  for (const std::string& name : settings.computes ? options.inputsFrom : Strings()) {
    settings.samples.push_back(readSampleInputs(job.model, *job.environment.open(name)));
  }
  logChanges(job.model, "fp16", job.log,
             [&] { job.report.halfPrecision = convertToHalfPrecision(job.model, settings); });
  co_return;
}

}  // namespace netlathe
