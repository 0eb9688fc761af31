// LiteRT's interpreter, in a Python process that runs litert_worker.py. The C API of the same package is no substitute:
// it refuses variable tensors and outputs whose sizes depend on the data, and crashes on a constant output.

#include "base/error.h"
#include "runtime/runtime.h"

#if defined(__EMSCRIPTEN__) || defined(_WIN32)

namespace netlathe {
namespace {

void refuseLiteRt(std::string_view /*provider*/) {
  fail("this command cannot start LiteRT; use the native command on Linux or macOS, with 'pip install ai-edge-litert'");
}

}  // namespace

constinit const Runtime kLiteRt{.name = "LiteRT", .requireProvider = refuseLiteRt};

}  // namespace netlathe

#else

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/child_process.h"
#include "runtime/search_paths.h"

namespace netlathe {
namespace {

constexpr const char* kPythonVariable = "NETLATHE_PYTHON";
constexpr const char* kWorkerScript =
#include "litert_worker.inc"
    ;

struct LiteRtWorker {
  std::unique_ptr<ChildProcess> process;
  std::string version;
};

LiteRtWorker startWorker() {
  const std::string chosen = environmentText(kPythonVariable);
  Paths programs = chosen.empty() ? pythonFolders() : Paths{chosen};
  for (auto& program : programs) {
    if (chosen.empty()) program /= "python3";
    auto process = std::make_unique<ChildProcess>(Strings{program.string(), "-c", kWorkerScript});
    const auto answer = process->ask({"version"});
    if (answer && answer->size() == 2) return {std::move(process), answer->back()};
  }
  if (!chosen.empty())
    fail(kPythonVariable, " is not a Python that has LiteRT; run 'pip install ai-edge-litert' in it");
  fail("LiteRT was not found; run 'pip install ai-edge-litert', or set ", kPythonVariable, " to a Python that has it");
}

LiteRtWorker& runningWorker() {
  static LiteRtWorker worker;
  if (!worker.process) worker = startWorker();
  return worker;
}

/// The fields of an answer, to be taken in order.
class WorkerAnswer {
 public:
  explicit WorkerAnswer(const Strings& request) {
    std::optional<Strings> answer = runningWorker().process->ask(request);
    if (!answer) {
      runningWorker().process.reset();
      fail("LiteRT crashed");
    }
    fields_ = std::move(*answer);
    if (const std::string error = take(); !error.empty()) fail(printable(error));
  }

  std::string take() {
    if (next_ == fields_.size()) fail("LiteRT's answer is incomplete");
    return std::move(fields_[next_++]);
  }

  template <typename T>
  std::vector<T> takeNumbers() {
    const std::string bytes = take();
    std::vector<T> numbers(bytes.size() / sizeof(T));
    std::copy_n(bytes.begin(), numbers.size() * sizeof(T), reinterpret_cast<char*>(numbers.data()));
    return numbers;
  }

  double takeSeconds() { return takeNumbers<double>().at(0); }

  /// None for a value that has no elements to compare, such as a resource.
  Tensors takeTensors() {
    const std::optional<ElementType> type = parseElementType(take());
    if (!type) return {};
    Array array(*type, takeNumbers<int64_t>());
    for (std::string& text : array.strings()) text = take();
    if (*type == ElementType::String) return {std::move(array)};
    const std::string bytes = take();
    if (bytes.size() != array.bytes().size()) fail("LiteRT gave a tensor of the wrong size");
    std::ranges::copy(bytes, array.bytes().begin());
    return {std::move(array)};
  }

 private:
  Strings fields_;
  size_t next_ = 0;
};

void appendTensor(Strings& fields, const Array& array) {
  fields.emplace_back(elementName(array.type()));
  fields.push_back(join(array.dims(), " "));
  std::ranges::copy(array.strings(), std::back_inserter(fields));
  if (array.type() != ElementType::String) fields.emplace_back(array.bytes().begin(), array.bytes().end());
}

void appendNames(Strings& fields, const Strings& names) {
  fields.push_back(cat(names.size()));
  std::ranges::copy(names, std::back_inserter(fields));
}

/// The worker holds one model at a time, so only the newest session can run.
class LiteRtSession final : public RuntimeSession {
 public:
  LiteRtSession(const std::string& path, const SessionOptions& options) {
    const bool delegates = options.optimizes || options.provider == "xnnpack";
    Strings request{"open", path, delegates ? "xnnpack" : "cpu", options.signature};
    appendNames(request, options.inputs);
    appendNames(request, options.outputs);
    loadSeconds_ = WorkerAnswer(request).takeSeconds();
  }

  double loadSeconds() const override { return loadSeconds_; }

  RunResult run(const Feed& feed, const Strings& outputs) override {
    Strings request{"run"};
    appendNames(request, outputs);
    for (const auto& [name, array] : feed) {
      request.push_back(name);
      appendTensor(request, array);
    }
    WorkerAnswer answer(request);
    RunResult result{.seconds = answer.takeSeconds()};
    while (result.outputs.size() < outputs.size()) result.outputs.push_back(answer.takeTensors());
    return result;
  }

 private:
  double loadSeconds_ = 0;
};

void requireLiteRtProvider(std::string_view provider) {
  runningWorker();
  if (provider != "cpu" && provider != "xnnpack")
    fail("LiteRT has no provider ", quote(provider), ", only cpu, xnnpack");
}

}  // namespace

constinit const Runtime kLiteRt{
    .name = "LiteRT",
    .version = [] { return runningWorker().version; },
    .requireProvider = requireLiteRtProvider,
    .open = [](const std::string& path, const SessionOptions& options) -> std::unique_ptr<RuntimeSession> {
      return std::make_unique<LiteRtSession>(path, options);
    },
};

}  // namespace netlathe

#endif
