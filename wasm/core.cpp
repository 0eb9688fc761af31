// The bindings under the package's API. src/core.d.mts has their types.

#include <emscripten/bind.h>

#include <memory>
#include <optional>

#include "analysis/weights.h"
#include "api/optimization.h"
#include "api/target.h"
#include "edit/edit.h"
#include "files/model_file.h"
#include "host.h"
#include "inspect/catalogue.h"
#include "inspect/difference.h"
#include "inspect/inspection.h"
#include "inspect/snapshot.h"
#include "ir/clone.h"
#include "ir/traversal.h"
#include "ir/verifier.h"
#include "plan/plan_report.h"
#include "rules.h"
#include "tensors.h"

namespace netlathe {
namespace {

/// A shorter range is copied: a Blob of very many slices is slow to build and to read.
constexpr uint64_t kShortestSlice = 1 << 16;

constexpr size_t kMostUndoSteps = 50;

/// `keep` holds for one optimization.
void forgetKeptNodes(const Model& model) {
  for (const Graph* graph : allGraphs(model)) {
    for (Node* node : graph->nodes()) node->kept = false;
  }
}

/// One model. It has an instance of the module to itself, so the garbage collector frees all that it holds.
class Session {
 public:
  val openPath(const std::string& path, const val& files) {
    return guarded([&] {
      HostFileSystem system(files);
      return adopt(loadModel(system, path));
    });
  }

  val openSource(const val& source, const val& folder) {
    return guarded([&] {
      return adopt(readModel(std::make_shared<HostSource>(source), [&](const std::string& path) {
        const val found = callHost(folder, "find", path);
        if (found.isUndefined()) fail("the data file ", quote(path), " is missing: give it together with the model");
        return std::make_shared<HostSource>(found);
      }));
    });
  }

  val summary() const {
    return guarded([&] { return toJson(summarize(*file_.model)); });
  }

  val inspect(const std::string& options) const {
    return guarded([&] {
      const InspectOptions parsed = parseInspectOptions(options);
      std::string json;
      namingFile(name(), [&] { json = toJson(inspectModel(*cloneModel(*file_.model), parsed)); });
      return json;
    });
  }

  /// It changes both models, so the two sessions serve nothing else.
  val diff(const Session& later) const {
    return guarded([&] { return toJson(diffModels(*file_.model, *later.file_.model)); });
  }

  /// Unless `inPlace`, the work is on a clone, which only `finish` makes the session's model.
  /// `files` is there only if the options name a file, and `rules` only if the user has some.
  val start(const std::string& options, bool inPlace, const val& files, const val& rules) {
    return guarded([&] {
      cancel();
      Options parsed = parseOptions(options);
      if (!inPlace) {
        verifyFile();
        draft_ = cloneModel(*file_.model);
        forgetKeptNodes(*draft_);
        idsBefore_.emplace(*draft_);
      }
      const auto open = [&files](const std::string& path) {
        HostFileSystem system(files);
        return openFile(system, path);
      };
      Model& model = draft_ ? *draft_ : *file_.model;
      if (!rules.isUndefined()) rules_.emplace(rules["json"].as<std::string>(), callerOf(rules), model);
      optimization_.emplace(model, name(), std::move(parsed), open, rules_ ? &rules_->pass() : nullptr);
      return true;
    });
  }

  /// Of an optimization or an edit.
  val step() {
    return guarded([&] { return optimization_ ? optimization_->step() : !(draft_ = editing_->step()); });
  }

  double progress() const { return optimization_ ? optimization_->progress() : editing_->progress(); }

  val finish() {
    return guarded([&] {
      Report report = optimization_->report();
      for (std::string& hint : rules_ ? rules_->hints() : Strings{}) report.hints.push_back(std::move(hint));
      std::string changes = draft_ ? describeChanges(*draft_, *idsBefore_, optimization_->log()) : "";
      optimization_.reset();
      if (draft_) advanceTo(std::move(draft_), std::move(changes));
      return toJson(report);
    });
  }

  void cancel() {
    editing_.reset();
    optimization_.reset();
    rules_.reset();
    idsBefore_.reset();
    draft_.reset();
  }

  val planMemory(const std::string& options) const {
    return guarded([&] {
      const PlanOptions parsed = parsePlanOptions(options);
      verifyFile();
      const std::unique_ptr<Model> copy = cloneModel(*file_.model);
      forgetKeptNodes(*copy);
      std::string json;
      namingFile(name(), [&] { json = toJson(planMemoryOf(*copy, parsed)); });
      return json;
    });
  }

  val support(const std::string& target) const {
    return guarded([&] {
      const Profile profile = findProfile(target);
      verifyFile();
      const std::unique_ptr<Model> copy = cloneModel(*file_.model);
      forgetKeptNodes(*copy);
      return toJson(findSupport(*copy, profile));
    });
  }

  val graph() const {
    return guarded([&] { return describeGraph(*file_.model); });
  }

  std::string changes() const { return changes_; }

  val weight(const std::string& reference) const {
    return guarded([&] { return weightToHost(findWeight(*file_.model, reference)); });
  }

  val weightStatistics(const std::string& reference) const {
    return guarded([&] { return describeWeight(*weightOf(findWeight(*file_.model, reference))); });
  }

  val startEditing(const std::string& edits, const val& buffers) {
    return guarded([&] {
      editing_.emplace(*file_.model, edits, payloadsFromHost(buffers));
      return true;
    });
  }

  void finishEditing() { advanceTo(std::move(draft_), {}); }

  bool undo() {
    if (history_.empty()) return false;
    file_.model = std::move(history_.back().model);
    changes_ = std::move(history_.back().changes);
    history_.pop_back();
    return true;
  }

  val plan(const std::string& outputName) {
    return guarded([&] {
      verifyFile();
      return keep(planModel(*file_.model, outputName));
    });
  }

  val save(const std::string& path, const val& files, const val& listener) {
    return guarded([&] {
      verifyFile();
      HostFileSystem system(files);
      const auto onProgress = [&](uint64_t written, uint64_t total) {
        callHost(listener, "update", toNumber(written), toNumber(total));
      };
      return keep(saveModel(*file_.model, system, path, {file_.sources, onProgress}));
    });
  }

  /// The long stretches of a planned file that lie unchanged in a source.
  val slices(size_t id) const {
    val list = val::array();
    for (const OutputPlan::Piece& piece : plans_[id].pieces()) {
      const SourceRange* range = piece.range();
      const auto* source = range ? dynamic_cast<const HostSource*>(range->source.get()) : nullptr;
      if (!source || range->size < kShortestSlice) continue;
      val slice = val::object();
      slice.set("offset", toNumber(piece.offset));
      slice.set("size", toNumber(range->size));
      slice.set("source", source->object());
      slice.set("start", toNumber(range->offset));
      list.call<void>("push", slice);
    }
    return list;
  }

  val read(size_t id, double offset, size_t size) {
    return guarded([&] {
      buffer_.resize(size);
      plans_[id].read(toCount(offset), buffer_);
      return viewOf(buffer_).call<val>("slice");
    });
  }

 private:
  struct Version {
    std::unique_ptr<Model> model;
    std::string changes;
  };

  void advanceTo(std::unique_ptr<Model> model, std::string changes) {
    if (history_.size() == kMostUndoSteps) history_.erase(history_.begin());
    history_.push_back({std::exchange(file_.model, std::move(model)), std::exchange(changes_, std::move(changes))});
  }

  const std::string& name() const { return file_.sources[0]->name(); }

  void verifyFile() const {
    namingFile(name(), [&] { verify(*file_.model); });
  }

  val adopt(ModelFile file) {
    file_ = std::move(file);
    val facts = val::object();
    facts.set("format", std::string(file_.format));
    facts.set("size", toNumber(file_.byteSize()));
    return facts;
  }

  val keep(OutputFiles files) {
    val list = val::array();
    for (OutputFile& file : files) {
      val entry = val::object();
      entry.set("id", plans_.size());
      entry.set("name", file.name);
      entry.set("size", toNumber(file.plan.size()));
      list.call<void>("push", entry);
      plans_.push_back(std::move(file.plan));
    }
    return list;
  }

  ModelFile file_;
  std::unique_ptr<Model> draft_;
  std::optional<Numbering> idsBefore_;
  /// Empty unless the last step was an optimization.
  std::string changes_;
  std::vector<Version> history_;
  std::optional<UserRules> rules_;
  std::optional<Optimization> optimization_;
  std::optional<Editing> editing_;
  std::vector<OutputPlan> plans_;
  Bytes buffer_;
};

val formatOfName(const std::string& name) {
  return guarded([&] { return std::string(outputFormat(name)); });
}

}  // namespace
}  // namespace netlathe

EMSCRIPTEN_BINDINGS(core) {
  using netlathe::Session;
  emscripten::class_<Session>("Session")
      .constructor()
      .function("openPath", &Session::openPath)
      .function("openSource", &Session::openSource)
      .function("summary", &Session::summary)
      .function("inspect", &Session::inspect)
      .function("diff", &Session::diff)
      .function("start", &Session::start)
      .function("step", &Session::step)
      .function("progress", &Session::progress)
      .function("finish", &Session::finish)
      .function("cancel", &Session::cancel)
      .function("planMemory", &Session::planMemory)
      .function("support", &Session::support)
      .function("graph", &Session::graph)
      .function("changes", &Session::changes)
      .function("weight", &Session::weight)
      .function("weightStatistics", &Session::weightStatistics)
      .function("startEditing", &Session::startEditing)
      .function("finishEditing", &Session::finishEditing)
      .function("undo", &Session::undo)
      .function("plan", &Session::plan)
      .function("save", &Session::save)
      .function("slices", &Session::slices)
      .function("read", &Session::read);
  emscripten::function("outputFormat", &netlathe::formatOfName);
  emscripten::function("describeOptions", &netlathe::describeOptions);
  emscripten::function("describeTargets", &netlathe::describeTargets);
  emscripten::function("describePasses", &netlathe::describePasses);
}
