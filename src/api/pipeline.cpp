#include "api/pipeline.h"

#include <algorithm>
#include <vector>

#include "api/quantizing.h"
#include "api/transforms.h"
#include "base/stopwatch.h"
#include "passes/adapt/unpadded.h"
#include "passes/optimizer.h"

namespace netlathe {
namespace {

bool always(const Options& /*options*/) { return true; }

// clang-format off
constexpr Transform kTransforms[] = {
    {"interface", "Cuts the graph, and fixes or changes the sizes and values of inputs",
     changesInterface, runInterface},
    {"input-forms", "Makes inputs take another type, layout, order of channels or scale",
     changesInputForms, runInputForms},
    {"output-forms", "Appends functions to outputs, and converts their types",
     [](const Options& o) { return !o.append.empty() || !o.outputType.empty(); }, runOutputForms},
    {"metadata", "Sets and removes entries of the metadata",
     [](const Options& o) { return !o.metadata.empty(); }, runMetadata},
    {"quantize-opset", "Checks that the model can be quantized, and raises its opset if that is needed",
     quantizes, runQuantizeOpset},
    {"opset", "Moves the model to another opset",
     [](const Options& o) { return o.opset.has_value(); }, runOpset},
    {"release", "Declares an IR version that releases before the target's refuse",
     [](const Options& o) { return !o.target.empty(); }, runRelease},
    {"rewrite", "Runs the passes until none has anything left to do",
     always, runRewrite},
    {"size-check", "Refuses sizes that the simpler graph shows to be impossible",
     [](const Options& o) { return !o.inputShape.empty(); }, runSizeCheck},
    {"placement", "Fits the graph to where the target places each node",
     [](const Options& o) { return !o.target.empty(); }, runPlacement},
    {"fp16", "Computes in float16, or stores weights in it",
     [](const Options& o) { return o.fp16 || o.fp16Io || o.fp16Weights; }, runHalfPrecision},
    {"quantize", "Stores weights as integers, and computes in them where that is faster",
     quantizes, runQuantize},
    {"schedule", "Puts the nodes in another order",
     [](const Options& o) { return !o.schedule.empty() && o.schedule != "file"; }, runSchedule},
    {"rename", "Renames inputs and outputs",
     [](const Options& o) { return !o.rename.empty(); }, runRename},
};
// clang-format on

/// The part of the log that the records of passes account for.
PassRecord recordedIn(const RewriteLog& log) {
  PassRecord sum;
  for (const PassRecord& record : log.passes) {
    sum.seconds += record.seconds;
    sum.rewrites += record.rewrites;
  }
  return sum;
}

/// What a transform does outside of passes gets a record under its own name.
Steps runRecorded(const Transform& transform, Job& job) {
  const double secondsBefore = recordedIn(job.log).seconds;
  double seconds = 0;
  Steps run = transform.run(job);
  for (bool more = true; more;) {
    const Stopwatch watch;
    more = run.step();
    seconds += watch.seconds();
    co_yield run.progress();
  }
  const PassRecord recorded = recordedIn(job.log);
  job.log.passes.push_back({transform.name, std::max(0.0, seconds - (recorded.seconds - secondsBefore)),
                            job.log.rewrites.size() - recorded.rewrites});
}

}  // namespace

PassRequest Job::passes() const {
  PassRequest request{.passes = options.passes,
                      .skip = options.skip,
                      .settings = {.exact = options.exact,
                                   .foldDequantize = options.foldDequantize,
                                   .checkRewrites = options.checkRewrites,
                                   .validateEachPass = options.validateEachPass,
                                   .stopAfter = options.stopAfter,
                                   .timesRules = environment.timesRules,
                                   .target = &target,
                                   .positionCounter = options.unpadded ? kAttentionMask : ""}};
  if (environment.afterPass) request.afterPass = [this](std::string_view pass) { environment.afterPass(model, pass); };
  request = tailored(std::move(request), model);
  if (options.lastLogits) request.passes.emplace_back("gather-earlier");
  return request;
}

std::span<const Transform> allTransforms() { return kTransforms; }

Steps runPipeline(Job& job) {
  std::vector<const Transform*> wanted;
  for (const Transform& transform : kTransforms) {
    if (transform.isWanted(job.options)) wanted.push_back(&transform);
  }
  applySettings(job);
  if (job.environment.afterPass) job.environment.afterPass(job.model, "start");
  for (size_t done = 0; done < wanted.size(); ++done) {
    for (Steps run = runRecorded(*wanted[done], job); run.step();) {
      co_yield (static_cast<double>(done) + run.progress()) / static_cast<double>(wanted.size());
    }
  }
}

}  // namespace netlathe
