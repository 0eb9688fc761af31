#include "api/verifying.h"

#include "analysis/inference.h"
#include "api/transforms.h"
#include "base/failure.h"
#include "ir/clone.h"
#include "ir/verifier.h"
#include "passes/finish.h"

namespace netlathe {

VerifyOptions verifyOptionsOf(const Options& options) {
  return {options.provider.empty() ? "cpu" : options.provider, options.tolerance, options.inputsFrom};
}

std::unique_ptr<RunnableModel> originalToVerify(const ModelFile& file, bool isAsRead, const Options& options,
                                                const Environment& environment) {
  if (!environment.files) failUsage("there is no runtime to verify in here");
  const std::string& name = file.sources[0]->name();
  requireRuntime(*file.model, verifyOptionsOf(options));
  const auto model = cloneModel(*file.model);
  // Sizes only steer the inputs that are made up, so with those alone the file itself can run.
  const bool isCut = !options.inputs.empty() || !options.outputs.empty() || !options.unusedOutput.empty() ||
                     !options.inputValue.empty();
  namingFile(name, [&] {
    verify(*model);
    changeInterface(*model, options);
    if (!isCut) return;
    prepareModel(*model);
    inferModel(*model);
    finishModel(*model);
  });
  const bool isItsFile = isAsRead && !isCut && file.format == model->dialect().name();
  return std::make_unique<RunnableModel>(*model, name, isItsFile, *environment.files);
}

void verifyOptimized(const RunnableModel& original, const Model& optimized, const Options& options,
                     const Environment& environment, Report& report) {
  FileSystem& files = *environment.files;
  report.verification = std::make_shared<Verification>(
      verifyModels(original, {optimized, "the optimized model", false, files}, verifyOptionsOf(options), files));
  if (report.verification->failure) fail(*report.verification->failure, "; nothing was written");
}

}  // namespace netlathe
