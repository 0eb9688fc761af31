#include "api/verifying.h"

#include <algorithm>

#include "analysis/inference.h"
#include "api/transforms.h"
#include "base/failure.h"
#include "ir/clone.h"
#include "ir/verifier.h"
#include "passes/finish.h"

namespace netlathe {
namespace {

Runtimes& runtimesOf(const Environment& environment) {
  if (!environment.runtimes) failUsage("there is no runtime to verify in here");
  return *environment.runtimes;
}

VerifyOptions verifyOptionsOf(const Options& options, const Environment& environment) {
  if (options.timeout == 0) failUsage("--timeout must be above 0");
  VerifyOptions verifying{.provider = options.provider.empty() ? "cpu" : options.provider,
                          .tolerance = options.tolerance,
                          .minSnr = options.minSnr,
                          .quantizes = !options.quantize.empty(),
                          .timeout = options.timeout};
  for (const std::string& name : options.inputsFrom) verifying.samples.push_back(environment.open(name));
  return verifying;
}

/// With the changes to its inputs and outputs that `options` asks for.
RunnableModel runnableOf(const Session& session, const Options& options, const Environment& environment) {
  const auto model = cloneModel(session.model());
  model->distrustDimNames = !options.trustDimNames;
  // Sizes only steer the inputs that are made up, so with those alone the file itself can run.
  Options beyondSizes = options;
  beyondSizes.inputShape.clear();
  beyondSizes.freezeInitializers = false;
  const bool isCut = changesInterface(beyondSizes) || changesInputForms(options) || !options.append.empty() ||
                     !options.outputType.empty() || !options.rename.empty();
  namingFile(session.name(), [&] {
    verify(*model);
    changeInterface(*model, options);
    if (!isCut) return;
    prepareModel(*model);
    inferModel(*model);
    finishModel(*model);
  });
  const bool isItsFile = !isCut && session.file().format == model->dialect().name() && session.summary().fileBytes &&
                         environment.files && environment.files->kind(session.name()) == FileKind::File;
  RunnableModel runnable(*model, session.name(), isItsFile ? session.name() : "");
  for (size_t place = 0; place < model->mainGraph()->inputs().size() && !options.rename.empty(); ++place) {
    std::string& name = runnable.formerInputNames.emplace_back(model->mainGraph()->inputs()[place]->name);
    const auto found = std::ranges::find_if(options.rename, [&](const auto& pair) { return pair.second == name; });
    if (found != options.rename.end()) name = found->first;
  }
  return runnable;
}

}  // namespace

Steps verifySessions(const Session& original, const Session& changed, Options options, Environment environment,
                     Verification& result, std::optional<Options> madeWith) {
  const RunnableModel before =
      runnableOf(original, madeWith.value_or(Options{.inputShape = options.inputShape}), environment);
  const RunnableModel after = runnableOf(changed, options, environment);
  VerifyOptions verifying = verifyOptionsOf(options, environment);
  verifying.quantizes = madeWith && !madeWith->quantize.empty();
  for (Steps run = verifyModels(before, after, std::move(verifying), runtimesOf(environment), result); run.step();) {
    co_yield run.progress();
  }
}

ResultCheck::ResultCheck(const Session& session, const Options& options, const Environment& environment)
    : runtimes_(runtimesOf(environment)),
      options_(verifyOptionsOf(options, environment)),
      original_(runnableOf(session, options, environment)) {}

Steps ResultCheck::requireRuntime() {
  Run required = runtimes_.of(original_.model()).require(options_.provider);
  while (!required.isDone()) co_yield 0;
  try {
    required.take();
  } catch (const Error& error) {
    fail("not checked: ", error.what());
  }
}

Steps ResultCheck::run(const Model& optimized, Report& report) {
  const RunnableModel changed(optimized, "the optimized model");
  const auto result = std::make_shared<Verification>();
  for (Steps run = verifyModels(original_, changed, options_, runtimes_, *result); run.step();) co_yield run.progress();
  report.verification = result;
  if (result->failure) fail(*result->failure, "; nothing was written");
}

}  // namespace netlathe
