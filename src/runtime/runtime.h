#pragma once

// Running a model in the runtime that a front end supplies. Natively a run is done as soon as it is asked for. In
// JavaScript it is done between two steps, so code that runs models is a coroutine of `Steps`:
//
//   LoadedModel loaded(runtimes, model, {.results = values});
//   Run run = loaded.run(feed);
//   while (!run.isDone()) co_yield progress;
//   use(run.take().outputs);

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "ir/model.h"
#include "runtime/link.h"

namespace netlathe {

/// Inputs by name.
using Feed = std::map<std::string, Array>;
/// One output: a tensor, or all the tensors in a sequence, map or optional.
using Tensors = std::vector<Array>;

/// The runtime crashed or took too long. Later runs start it afresh.
class RuntimeLost : public Error {
 public:
  using Error::Error;
};

struct RunResult {
  /// The graph's outputs in their order, or what `LoadOptions::results` asked for.
  std::vector<Tensors> outputs;
  /// Of the run itself.
  double seconds = 0;
  /// Of the model's last loading.
  double loadSeconds = 0;
};

/// The answer to one request.
class Run {
 public:
  /// It never waits. In JavaScript, end the step while it is false.
  bool isDone();
  /// Once it is done. Throws Error with the runtime's reason.
  RunResult take();

 private:
  friend class LoadedModel;
  friend class Runtime;
  struct State;
  explicit Run(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

/// ONNX Runtime or LiteRT, at the far end of a link. Nothing is started until it is first asked.
class Runtime {
 public:
  Runtime(std::string_view name, std::unique_ptr<RuntimeLink> link) : name_(name), link_(std::move(link)) {}

  std::string_view name() const { return name_; }
  /// It fails unless the runtime is installed and has the provider, and then says what to install.
  Run require(const std::string& provider = "cpu");
  /// Such as "1.32.0", after `require`.
  const std::string& version() const { return version_; }

 private:
  friend class LoadedModel;
  friend class Run;

  Run enqueue(std::shared_ptr<Run::State> job);
  /// Sends requests and takes answers for as long as that needs no waiting.
  void advance();
  void sendNext(Run::State& job);
  /// False while the job needs a further request.
  bool accept(Run::State& job, Strings answer);

  std::string_view name_;
  std::unique_ptr<RuntimeLink> link_;
  std::string version_;
  std::deque<std::shared_ptr<Run::State>> jobs_;
  bool isWaiting_ = false;
  /// How often it was lost, with all the models in it.
  uint32_t losses_ = 0;
  uint32_t modelCount_ = 0;
};

/// What a front end supplies. It outlives the models that are loaded in it.
class Runtimes {
 public:
  Runtimes(std::unique_ptr<RuntimeLink> onnx, std::unique_ptr<RuntimeLink> tflite)
      : onnx_("ONNX Runtime", std::move(onnx)), tflite_("LiteRT", std::move(tflite)) {}

  /// The one for the model's dialect.
  Runtime& of(const Model& model);

 private:
  Runtime onnx_;
  Runtime tflite_;
};

struct LoadOptions {
  /// Inputs and results of the main graph's nodes that each run gives, in place of the outputs.
  std::vector<const Value*> results;
  /// Such as "cuda"; LiteRT has "cpu" and "xnnpack".
  std::string provider = "cpu";
  /// Turns the runtime's own optimizer on.
  bool optimizes = false;
  /// A file that holds exactly the model, in its dialect's format. It spares writing a copy where it can.
  std::string file;
  /// A TFLite signature to run, with the names that it gives its outputs, in place of the main graph.
  std::string signature;
  Strings signatureOutputs;
  /// Seconds after which loading counts as hung.
  double timeLimit = kUsualTimeLimit;
};

/// A copy of a model as it is now. The first run loads it, and it keeps its state from run to run.
class LoadedModel {
 public:
  LoadedModel(Runtimes& runtimes, const Model& model, LoadOptions options = {});
  LoadedModel(const LoadedModel&) = delete;
  LoadedModel& operator=(const LoadedModel&) = delete;
  ~LoadedModel();

  /// Runs are done in the order in which they are asked for.
  Run run(Feed feed, double timeLimit = kUsualTimeLimit);
  /// Only loads it.
  Run load();

 private:
  friend class Run;
  friend class Runtime;
  struct State;

  Runtime& runtime_;
  std::shared_ptr<State> state_;
};

}  // namespace netlathe
