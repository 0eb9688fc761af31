#include "api/session.h"
#include "base/failure.h"
#include "ir/clone.h"
#include "passes/adapt/merge.h"

namespace netlathe {

void Session::merge(Session& second, const Options& options) {
  if (options.reuseData) failUsage("--reuse-data cannot serve the weights of two models");
  requireSound();
  second.requireSound();
  namingFile(cat(name(), " and ", second.name()),
             [&] { mergeNotes_ = mergeModels(*workingFile().model, *cloneModel(second.model()), options.connect); });
  file_.sources.insert(file_.sources.end(), second.file_.sources.begin(), second.file_.sources.end());
  advanceToWorkingFile({});
}

}  // namespace netlathe
