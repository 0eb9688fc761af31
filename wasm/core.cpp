// The bindings under the package's API. src/core.d.mts has their types.

#include <emscripten/bind.h>

#include <memory>
#include <optional>

#include "analysis/weights.h"
#include "api/catalogue.h"
#include "api/session.h"
#include "api/target.h"
#include "api/verifying.h"
#include "edit/edit.h"
#include "host.h"
#include "inspect/difference.h"
#include "inspect/operator_form.h"
#include "inspect/snapshot.h"
#include "options/option_table.h"
#include "rules.h"
#include "runtime.h"
#include "tensors.h"

namespace netlathe {
namespace {

/// A shorter range is copied: a Blob of very many slices is slow to build and to read.
constexpr uint64_t kShortestSlice = 1 << 16;

/// A session for JavaScript. It has an instance of the module to itself, so the garbage collector frees all of it.
class BoundSession {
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

  void workInPlace() { session_->worksInPlace = true; }

  val summary() const {
    return guarded([&] { return toJson(session_->summary()); });
  }

  val inspect(const std::string& options) {
    return guarded([&] { return toJson(session_->inspect(parseOptions(options, "inspect"))); });
  }

  /// It changes both models, so the two sessions serve nothing else.
  val diff(const BoundSession& later) const {
    return guarded([&] { return toJson(session_->diff(*later.session_)); });
  }

  val merge(BoundSession& second, const std::string& options) {
    return guarded([&] {
      session_->merge(*second.session_, parseOptions(options, "merge"));
      return true;
    });
  }

  val planMemory(const std::string& options) {
    return guarded([&] { return toJson(session_->planMemory(parseOptions(options, "plan"))); });
  }

  val support(const std::string& target) {
    return guarded([&] { return toJson(session_->support(findProfile(target))); });
  }

  val graph() const {
    return guarded([&] { return describeGraph(session_->model()); });
  }

  val operators() const {
    return guarded([&] { return describeOperators(session_->model()); });
  }

  val weight(const std::string& reference) const {
    return guarded([&] { return weightToHost(findWeight(session_->model(), reference)); });
  }

  val weightStatistics(const std::string& reference) const {
    return guarded([&] { return describeStatistics(*weightOf(findWeight(session_->model(), reference))); });
  }

  /// `rules` is there only if the user has some.
  val startOptimizing(const std::string& options, const val& surroundings, const val& rules) {
    return guarded([&] {
      Environment environment = environmentOf(surroundings);
      if (!rules.isUndefined()) {
        environment.rules = rules["json"].as<std::string>();
        environment.callRule = callerOf(rules);
      }
      job_ = session_->optimize(parseOptions(options), std::move(environment));
      return true;
    });
  }

  /// `madeWith` is empty, or holds the options that gave `result`.
  val startVerifying(const BoundSession& result, const std::string& options, const std::string& madeWith,
                     const val& surroundings) {
    return guarded([&] {
      job_ = verifySessions(*session_, *result.session_, parseOptions(options, "verify"), environmentOf(surroundings),
                            verification_, madeWith.empty() ? std::nullopt : std::optional(parseOptions(madeWith)));
      return true;
    });
  }

  val startEditing(const std::string& edits, const val& buffers) {
    return guarded([&] {
      job_ = session_->edit(edits, payloadsFromHost(buffers));
      return true;
    });
  }

  val step() {
    return guarded([&] { return job_->step(); });
  }

  double progress() const { return job_->progress(); }
  void endJob() { job_.reset(); }
  bool undo() { return session_->undo(); }
  std::string report() const { return toJson(session_->report()); }
  std::string verification() const { return toJson(verification_); }
  std::string changes() const { return session_->changes(); }

  val files(const std::string& name, const std::string& options) {
    return guarded([&] { return keep(session_->files(name, parseOptions(options))); });
  }

  val save(const std::string& path, const std::string& options, const val& files, const val& listener) {
    return guarded([&] {
      HostFileSystem system(files);
      return keep(session_->save(system, path, parseOptions(options), [&](uint64_t written, uint64_t total) {
        callHost(listener, "update", toNumber(written), toNumber(total));
      }));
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
      if (toCount(offset) + size == plans_[id].size()) requireUnchanged(session_->file().sources);
      return viewOf(buffer_).call<val>("slice");
    });
  }

 private:
  std::string adopt(ModelFile file) { return std::string(session_.emplace(std::move(file)).file().format); }

  Environment environmentOf(const val& surroundings) {
    const val files = surroundings["files"];
    runtimes_ = hostRuntimes(surroundings["links"]);
    const auto held = [surroundings](const std::string& name) -> SourceRef {
      const val found = callHost(surroundings, "find", name);
      return found.isUndefined() ? nullptr : std::make_shared<HostSource>(found);
    };
    return {.files = files.isUndefined() ? nullptr : &files_.emplace(files), .held = held, .runtimes = runtimes_.get()};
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

  std::optional<Session> session_;
  std::optional<HostFileSystem> files_;
  std::unique_ptr<Runtimes> runtimes_;
  Verification verification_;
  std::optional<Steps> job_;
  std::vector<OutputPlan> plans_;
  Bytes buffer_;
};

val formatOfName(const std::string& name) {
  return guarded([&] { return std::string(outputFormat(name)); });
}

}  // namespace
}  // namespace netlathe

EMSCRIPTEN_BINDINGS(core) {
  using netlathe::BoundSession;
  emscripten::class_<BoundSession>("Session")
      .constructor()
      .function("openPath", &BoundSession::openPath)
      .function("openSource", &BoundSession::openSource)
      .function("workInPlace", &BoundSession::workInPlace)
      .function("summary", &BoundSession::summary)
      .function("inspect", &BoundSession::inspect)
      .function("diff", &BoundSession::diff)
      .function("merge", &BoundSession::merge)
      .function("planMemory", &BoundSession::planMemory)
      .function("support", &BoundSession::support)
      .function("graph", &BoundSession::graph)
      .function("operators", &BoundSession::operators)
      .function("weight", &BoundSession::weight)
      .function("weightStatistics", &BoundSession::weightStatistics)
      .function("startOptimizing", &BoundSession::startOptimizing)
      .function("startVerifying", &BoundSession::startVerifying)
      .function("verification", &BoundSession::verification)
      .function("startEditing", &BoundSession::startEditing)
      .function("step", &BoundSession::step)
      .function("progress", &BoundSession::progress)
      .function("endJob", &BoundSession::endJob)
      .function("undo", &BoundSession::undo)
      .function("report", &BoundSession::report)
      .function("changes", &BoundSession::changes)
      .function("files", &BoundSession::files)
      .function("save", &BoundSession::save)
      .function("slices", &BoundSession::slices)
      .function("read", &BoundSession::read);
  emscripten::function("outputFormat", &netlathe::formatOfName);
  emscripten::function("describeOptions", &netlathe::describeOptions);
  emscripten::function("describeTargets", &netlathe::describeTargets);
  emscripten::function("describePasses", &netlathe::describePasses);
}
