#include "api/session.h"
#include "base/failure.h"
#include "ir/clone.h"
#include "passes/adapt/merge.h"

namespace netlathe {

Strings Session::merge(Session& second, const Options& options) {
  if (options.reuseData) failUsage("--reuse-data cannot serve the weights of two models");
  requireSound();
  second.requireSound();
  Strings notes;
  namingFile(cat(name(), " and ", second.name()),
             [&] { notes = mergeModels(*workingFile().model, *cloneModel(second.model()), options.connect); });
  file_.sources.insert(file_.sources.end(), second.file_.sources.begin(), second.file_.sources.end());
  advanceToWorkingFile({});
  return notes;
}

}  // namespace netlathe
