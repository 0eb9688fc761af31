// The core for Python: one C function that takes a method's name and arguments as byte strings, and answers with more
// of them. netlathe/_native.py is the other side. It needs no Python headers, so one wheel serves every release.

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>

#include "analysis/weights.h"
#include "api/session.h"
#include "api/verifying.h"
#include "base/failure.h"
#include "base/units.h"
#include "cli/inspection_text.h"
#include "cli/peer_flags.h"
#include "cli/plan.h"
#include "cli/report_text.h"
#include "cli/verify.h"
#include "edit/edit.h"
#include "inspect/snapshot.h"
#include "options/option_table.h"
#include "python/lent_source.h"
#include "runtime/native/native_runtimes.h"

namespace netlathe {
namespace {

using Arguments = std::span<const std::string_view>;

struct Field {
  const char* start;
  size_t size;
};

/// A session for Python, which lets one thread at a time call it. Others may read `progress` and set `isCancelled`.
class BoundSession {
 public:
  std::atomic<double> progress = 0;
  std::atomic<bool> isCancelled = false;

  /// The answer starts with "ok", "error" or "usage", ends in a null field, and lasts until the next call.
  const Field* answer(std::span<const Field> request, BoundSession* other) {
    try {
      std::vector<std::string_view> words;
      for (const Field& field : request) words.emplace_back(field.start, field.size);
      progress = 0;
      answer_ = call(words[0], Arguments(words).subspan(1), other);
      answer_.insert(answer_.begin(), "ok");
    } catch (...) {
      const Failure failure = currentFailure();
      answer_ = {failure.isUsage ? "usage" : "error", failure.message};
    }
    fields_.clear();
    for (const std::string& text : answer_) fields_.push_back({text.data(), text.size()});
    fields_.push_back({});
    return fields_.data();
  }

 private:
  Strings call(std::string_view method, Arguments arguments, BoundSession* other) {
    const auto text = [&](size_t index) { return std::string(arguments[index]); };
    if (method == "version") return {NETLATHE_VERSION};
    if (method == "options") return {describeOptions()};
    if (method == "peerFlag") return translated(arguments);
    if (method == "openPath") return adopt(loadModel(nativeFileSystem(), text(0)));
    if (method == "openBytes") return adopt(readModel(std::make_shared<LentSource>("the model", arguments)));

    Session& session = session_.value();
    if (method == "summary") return {toJson(session.summary())};
    if (method == "graph") return {describeGraph(session.model())};
    if (method == "weight") return weight(arguments[0]);
    if (method == "inspect") return inspect(parseOptions(arguments[0], "inspect"));
    if (method == "plan") return described(session.planMemory(parseOptions(arguments[0], "plan")), planText);
    if (method == "verify") return verify({arguments, "verify"}, other->session_.value());
    if (method == "merge") {
      session.merge(other->session_.value(), parseOptions(arguments[0], "merge"));
      return {};
    }
    if (method == "report") return report();
    if (method == "failedVerification") return failedVerification();
    if (method == "undo") return Strings(session.undo() ? 1 : 0);
    if (method == "save") return save(text(0), parseOptions(arguments[1]));
    if (method == "planFiles") return planFiles(text(0));

    if (method == "workInPlace") session.worksInPlace = true;
    if (method == "checkOutput") session.checkOutput(nativeFileSystem(), text(0), parseOptions(arguments[1]));
    if (method == "optimize") optimize({arguments, "optimize"});
    if (method == "edit") edit(arguments[0], arguments.subspan(1));
    if (method == "read") read(std::stoul(text(0)), std::stoull(text(1)), arguments[2]);
    return {};
  }

  template <typename Result>
  static Strings described(const Result& result, std::string (*textOf)(const Result&)) {
    return {toJson(result), textOf(result)};
  }

  static Strings translated(Arguments flag) {
    const Strings start = {"optimize", "IN", "OUT"};
    Strings words = start;
    words.insert(words.end(), flag.begin(), flag.end());
    words = translatePeerFlags(words);
    return {words.begin() + std::ssize(start), words.end()};
  }

  Strings adopt(ModelFile file) { return {std::string(session_.emplace(std::move(file)).file().format)}; }

  void advance(double fraction) {
    progress = fraction;
    if (isCancelled) fail("interrupted");
  }

  void finish(Steps steps) {
    while (steps.step()) advance(steps.progress());
  }

  Strings weight(std::string_view reference) const {
    const TensorRef tensor = weightOf(findWeight(session_->model(), reference));
    if (!tensor->isLoadable() || !tensor->payload) fail("only a dense tensor of numbers can be read");
    Strings parts = {std::string(elementName(tensor->type)), join(tensor->dims, " ")};
    std::string& bytes = parts.emplace_back(tensor->byteSize(), '\0');
    tensor->payload->read(0, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()});
    return parts;
  }

  Strings inspect(const Options& options) {
    const Inspection inspection = session_->inspect(options);
    return {toJson(inspection), inspectionText(inspection, options)};
  }

  /// Its arguments are where the two runtimes are, its options, and a name and bytes for each sample.
  struct Job {
    Job(Arguments arguments, std::string_view command)
        : runtimes(nativeRuntimes({std::string(arguments[0]), std::string(arguments[1])})),
          options(parseOptions(arguments[2], command)),
          environment{.files = &nativeFileSystem(), .runtimes = runtimes.get()} {
      environment.held = [samples = arguments.subspan(3)](const std::string& name) -> SourceRef {
        for (size_t index = 0; index < samples.size(); index += 2) {
          if (samples[index] == name) return std::make_shared<LentSource>(name, samples.subspan(index + 1, 1));
        }
        return nullptr;
      };
    }

    std::unique_ptr<Runtimes> runtimes;
    Options options;
    Environment environment;
  };

  void optimize(const Job& job) { finish(session_->optimize(job.options, job.environment)); }

  Strings verify(const Job& job, const Session& changed) {
    Verification verification;
    finish(verifySessions(*session_, changed, job.options, job.environment, verification));
    return described(verification, verificationText);
  }

  Strings report() const {
    const Report& report = session_->report();
    return {toJson(report),
            reportText(report) + (report.verification ? '\n' + verificationText(*report.verification) : "")};
  }

  Strings failedVerification() const {
    const auto& verification = session_->report().verification;
    return verification && verification->failure ? described(*verification, verificationText) : Strings();
  }

  void edit(std::string_view edits, Arguments tensors) {
    std::vector<PayloadRef> buffers;
    for (const std::string_view bytes : tensors) buffers.push_back(ownedPayload(Bytes(bytes.begin(), bytes.end())));
    finish(session_->edit(std::string(edits), std::move(buffers)));
  }

  Strings save(const std::string& path, const Options& options) {
    const auto onProgress = [this](uint64_t written, uint64_t total) { advance(shareOf(written, total)); };
    Strings names;
    for (const OutputFile& file : session_->save(nativeFileSystem(), path, options, onProgress))
      names.push_back(file.name);
    return names;
  }

  /// Gives their sizes.
  Strings planFiles(const std::string& name) {
    planned_ = session_->files(name);
    Strings sizes;
    for (const OutputFile& file : planned_) sizes.push_back(cat(file.plan.size()));
    return sizes;
  }

  /// Fills a buffer that Python has just made.
  void read(size_t file, uint64_t offset, std::string_view buffer) {
    constexpr size_t kBytesAtOnce = size_t{32} << 20;
    const std::span bytes(reinterpret_cast<uint8_t*>(const_cast<char*>(buffer.data())), buffer.size());
    for (size_t done = 0; done < bytes.size(); done += kBytesAtOnce) {
      advance(shareOf(done, bytes.size()));
      planned_.at(file).plan.read(offset + done, bytes.subspan(done, std::min(kBytesAtOnce, bytes.size() - done)));
    }
    requireUnchanged(session_->file().sources);
  }

  std::optional<Session> session_;
  OutputFiles planned_;
  Strings answer_;
  std::vector<Field> fields_;
};

}  // namespace
}  // namespace netlathe

#pragma GCC visibility push(default)
extern "C" {

using netlathe::BoundSession;

void* netlathe_new() { return new BoundSession; }
void netlathe_delete(void* session) { delete static_cast<BoundSession*>(session); }
double netlathe_progress(void* session) { return static_cast<BoundSession*>(session)->progress; }
void netlathe_cancel(void* session, bool isCancelled) {
  static_cast<BoundSession*>(session)->isCancelled = isCancelled;
}

const void* netlathe_call(void* session, void* other, const void* fields, size_t count) {
  return static_cast<BoundSession*>(session)->answer({static_cast<const netlathe::Field*>(fields), count},
                                                     static_cast<BoundSession*>(other));
}
}
#pragma GCC visibility pop
