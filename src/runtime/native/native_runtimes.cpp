#ifndef __EMSCRIPTEN__

#include "runtime/native/native_runtimes.h"

#include <utility>

#include "runtime/model_files.h"
#include "runtime/native/child_process.h"
#include "runtime/native/onnx_runtime.h"
#include "runtime/native/search_paths.h"

namespace netlathe {
namespace {

/// Answers a request within a time limit.
using Answerer = std::function<Strings(Strings request, double timeLimit)>;

class NativeLink final : public RuntimeLink {
 public:
  explicit NativeLink(Answerer answerer) : answerer_(std::move(answerer)) {}

  std::string offer(const Model& model, const std::string& file) override {
    if (!file.empty()) return file;
    std::string folder = environmentText("TMPDIR");
    if (folder.empty()) folder = environmentText("TEMP");
    offered_ = std::make_unique<TemporaryModel>(model, nativeFileSystem(), folder.empty() ? "/tmp" : folder);
    return offered_->path();
  }

  void send(Strings request, double timeLimit) override {
    const std::unique_ptr<TemporaryModel> offered = std::move(offered_);
    answer_ = answerer_(std::move(request), timeLimit);
  }

  std::optional<Strings> receive() override { return std::move(answer_); }

 private:
  Answerer answerer_;
  std::unique_ptr<TemporaryModel> offered_;
  Strings answer_;
};

#ifdef _WIN32

Answerer onnxAnswerer(const std::string& library) {
  return [server = std::make_shared<OnnxServer>(library)](Strings request, double /*timeLimit*/) {
    return server->answer(std::move(request));
  };
}

Answerer liteRtAnswerer(const std::string& /*python*/) {
  return [](const Strings& /*request*/, double /*timeLimit*/) -> Strings {
    fail("LiteRT cannot be started on Windows; use Linux or macOS, with 'pip install ai-edge-litert'");
  };
}

#else

constexpr const char* kPythonVariable = "NETLATHE_PYTHON";
constexpr const char* kWorkerScript =
#include "litert_worker.inc"
    ;

/// It starts the process when it is first asked, and again after it was lost.
Answerer inProcessOfItsOwn(std::function<std::unique_ptr<ChildProcess>()> start) {
  return [start = std::move(start), process = std::shared_ptr<ChildProcess>()](const Strings& request,
                                                                               double timeLimit) mutable {
    if (!process) process = start();
    if (std::optional<Strings> answer = process->ask(request, timeLimit)) return std::move(*answer);
    return Strings{std::exchange(process, nullptr)->isOverdue() ? "hung" : "crashed"};
  };
}

Answerer onnxAnswerer(const std::string& library) {
  return inProcessOfItsOwn([library] {
    OnnxServer server(library);
    return std::make_unique<ChildProcess>([&](Strings request) { return server.answer(std::move(request)); });
  });
}

Answerer liteRtAnswerer(const std::string& python) {
  return inProcessOfItsOwn([chosen = python.empty() ? environmentText(kPythonVariable) : python] {
    for (const auto& place : chosen.empty() ? pythonFolders() : Paths{chosen}) {
      const std::string program = (chosen.empty() ? place / "python3" : place).string();
      auto process = std::make_unique<ChildProcess>(Strings{program, "-c", kWorkerScript});
      const auto answer = process->ask({"describe", "cpu"}, kUsualTimeLimit);
      if (answer && answer->size() == 2 && answer->front() == "ok") return process;
    }
    if (!chosen.empty())
      fail(kPythonVariable, " is not a Python that has LiteRT; run 'pip install ai-edge-litert' in it");
    fail("LiteRT was not found; run 'pip install ai-edge-litert', or set ", kPythonVariable,
         " to a Python that has it");
  });
}

#endif

}  // namespace

std::unique_ptr<Runtimes> nativeRuntimes(RuntimePlaces places) {
  return std::make_unique<Runtimes>(std::make_unique<NativeLink>(onnxAnswerer(places.onnxLibrary)),
                                    std::make_unique<NativeLink>(liteRtAnswerer(places.python)));
}

}  // namespace netlathe

#endif
