#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/environment.h"
#include "base/steps.h"
#include "files/model_file.h"
#include "inspect/difference.h"
#include "inspect/inspection.h"
#include "options/options.h"
#include "passes/placement/support.h"
#include "plan/plan_report.h"
#include "report/report.h"

namespace netlathe {

/// One model, from reading to saving. Every front end is a skin over this. Errors name the model's file.
class Session {
 public:
  /// From `readModel` or `loadModel`. The sources must not change while the session or its results are in use.
  explicit Session(ModelFile file) : file_(std::move(file)) {}

  /// Jobs then work on the model itself, which saves a copy. Nothing can be undone, and a failure spoils the model.
  bool worksInPlace = false;

  const std::string& name() const { return file_.sources[0]->name(); }
  const ModelFile& file() const { return file_; }
  const Model& model() const { return *file_.model; }

  // Questions. The model may be broken for the first two. An Inspection is valid until the next call.
  Summary summary() const;
  Inspection inspect(const Options& options);
  PlanReport planMemory(const Options& options);
  Support support(const Profile& target, const Options& options = {});

  /// It changes both models, so the two sessions serve nothing else.
  Difference diff(const Session& later) const;

  // Changes. The progress is 1 before the last step, and only that step makes the result the session's model.
  Steps optimize(Options options, Environment environment = {});
  /// See `Editing`.
  Steps edit(std::string edits, std::vector<PayloadRef> buffers);
  /// Appends the model of `second`, as `options.connect` says. Optimize the result before saving it; that report
  /// also tells what merging did. It needs the sources of both.
  void merge(Session& second, const Options& options);
  /// False if there is nothing to take back.
  bool undo();

  /// Of the last optimization, as far as it came. Saving adds the size of the files.
  const Report& report() const { return report_; }
  /// As `describeChanges` gives them. Empty unless the last change was an optimization that can be undone.
  const std::string& changes() const { return changes_; }

  /// Fails if `save` surely would, so that this is known before any long work.
  void checkOutput(FileSystem& files, const std::string& path, const Options& options) const;
  /// The files that hold the model under that name. They keep their contents when the model changes.
  OutputFiles files(const std::string& name, const Options& options = {});
  /// Writes those files, whole or not at all. `onProgress` may throw, to cancel.
  OutputFiles save(FileSystem& files, const std::string& path, const Options& options = {},
                   std::function<void(uint64_t written, uint64_t total)> onProgress = {});

 private:
  struct Version {
    std::unique_ptr<Model> model;
    std::string changes;
    bool isAsRead;
  };

  void requireSound();
  /// The model, or else a copy of it, for a job to change.
  ModelFile& workingFile();
  void advanceToWorkingFile(std::string changes);
  Steps rewrite(Model& model, const Options& options, const Environment& environment, std::string& changes);
  const Model& modelToWrite(std::string_view path, const Options& options);

  ModelFile file_;
  ModelFile copy_;
  bool isAsRead_ = true;
  bool isKnownSound_ = false;
  std::vector<Version> history_;
  std::string changes_;
  Strings mergeNotes_;
  /// The report names them.
  std::unique_ptr<UserRules> rules_;
  Report report_;
};

}  // namespace netlathe
