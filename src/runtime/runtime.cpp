#include "runtime/runtime.h"

#include <exception>
#include <utility>

#include "ir/clone.h"
#include "ir/names.h"
#include "ops/tflite/dialect.h"
#include "ops/tflite/layout.h"
#include "runtime/message.h"

namespace netlathe {
namespace {

Strings namesAtEnds(std::span<Value* const> values) {
  Strings names;
  for (const Value* value : values) names.push_back(value ? value->name : "");
  return names;
}

/// Adds to the outputs of `copy`, a clone of `model`, and gives the names that the wanted values then have.
Strings exposeInClone(const Model& model, Model& copy, std::span<const Value* const> wanted) {
  Graph* graph = copy.mainGraph();
  Values twins(model.valueLimit());
  const auto pair = [&](std::span<Value* const> originals, std::span<Value* const> copies) {
    for (size_t index = 0; index < originals.size(); ++index) {
      if (originals[index]) twins[originals[index]->number()] = copies[index];
    }
  };
  pair(model.mainGraph()->inputs(), graph->inputs());
  const Nodes originals = model.mainGraph()->nodes();
  const Nodes copies = graph->nodes();
  for (size_t index = 0; index < originals.size(); ++index) pair(originals[index]->outputs(), copies[index]->outputs());
  Values exposed;
  for (const Value* value : wanted) {
    Value* twin = exposed.emplace_back(twins[value->number()]);
    if (!twin) fail(quote(value->name), " is not computed by the main graph");
  }
  assignNames(copy);
  for (Value* value : exposed) {
    if (!value->isOutput()) copy.addOutput(graph, value);
  }
  // The plan would be stale, and LiteRT does not read it.
  std::erase_if(copy.header.metadata, [](const MetadataEntry& entry) { return entry.key == tflite::kArenaPlan; });
  return namesAtEnds(exposed);
}

}  // namespace

struct LoadedModel::State {
  std::unique_ptr<Model> model;
  LoadOptions options;
  std::string id;
  /// The names of the results, each once, and for each result the place of the first with its name.
  Strings asked;
  std::vector<size_t> places;
  /// The runtime's count of losses when it was loaded.
  std::optional<uint32_t> loadedAt;
  double loadSeconds = 0;
};

struct Run::State {
  enum class Kind : uint8_t { Describe, Load, Run, Close };

  Kind kind = Kind::Run;
  Runtime* runtime = nullptr;
  std::shared_ptr<LoadedModel::State> loaded;
  std::string provider;
  Feed feed;
  double timeLimit = kUsualTimeLimit;

  bool isOpening = false;
  bool isDone = false;
  RunResult result;
  std::exception_ptr failure;
};

bool Run::isDone() {
  if (!state_->isDone) state_->runtime->advance();
  return state_->isDone;
}

RunResult Run::take() {
  if (state_->failure) std::rethrow_exception(state_->failure);
  return std::move(state_->result);
}

Run Runtime::require(const std::string& provider) {
  return enqueue(std::make_shared<Run::State>(Run::State{.kind = Run::State::Kind::Describe, .provider = provider}));
}

Run Runtime::enqueue(std::shared_ptr<Run::State> job) {
  job->runtime = this;
  jobs_.push_back(job);
  advance();
  return Run(std::move(job));
}

void Runtime::advance() {
  while (!jobs_.empty()) {
    Run::State& job = *jobs_.front();
    try {
      if (!isWaiting_) sendNext(job);
      if (isWaiting_) {
        std::optional<Strings> answer = link_->receive();
        if (!answer) return;
        isWaiting_ = false;
        if (!accept(job, std::move(*answer))) continue;
      }
    } catch (const Error&) {
      isWaiting_ = false;
      job.failure = std::current_exception();
    }
    job.isDone = true;
    jobs_.pop_front();
  }
}

void Runtime::sendNext(Run::State& job) {
  using Kind = Run::State::Kind;
  LoadedModel::State* loaded = job.loaded.get();
  job.isOpening = loaded && loaded->loadedAt != losses_;
  Strings request;
  if (job.kind == Kind::Describe) {
    request = {"describe", job.provider};
  } else if (job.kind == Kind::Close) {
    if (job.isOpening) return;
    request = {"close", loaded->id};
  } else if (job.isOpening) {
    const LoadOptions& options = loaded->options;
    request = {"open",
               loaded->id,
               link_->offer(*loaded->model, options.file),
               options.provider,
               options.optimizes ? "1" : "0",
               options.signature};
    appendNames(request, namesAtEnds(loaded->model->mainGraph()->inputs()));
    appendNames(request, namesAtEnds(loaded->model->mainGraph()->outputs()));
  } else if (job.kind == Kind::Run) {
    request = {"run", loaded->id};
    appendNames(request, loaded->asked);
    for (const auto& [name, array] : std::exchange(job.feed, {})) {
      request.push_back(name);
      appendTensor(request, array);
    }
  } else {
    return;
  }
  link_->send(std::move(request), job.isOpening ? loaded->options.timeLimit : job.timeLimit);
  isWaiting_ = true;
}

bool Runtime::accept(Run::State& job, Strings answer) {
  MessageReader fields(std::move(answer));
  const std::string status = fields.text();
  if (status == "error") fail(printable(fields.text()));
  if (status != "ok") {
    ++losses_;
    if (status != "hung") throw RuntimeLost(cat(name_, " crashed"));
    const double limit = job.isOpening ? job.loaded->options.timeLimit : job.timeLimit;
    throw RuntimeLost(cat(name_, " gave no answer within ", static_cast<int64_t>(limit), " s"));
  }
  if (job.kind == Run::State::Kind::Describe) version_ = fields.text();
  if (!job.loaded || job.kind == Run::State::Kind::Close) return true;
  LoadedModel::State& loaded = *job.loaded;
  if (job.isOpening) {
    loaded.loadedAt = losses_;
    job.result.loadSeconds = loaded.loadSeconds = fields.number();
    return false;
  }
  job.result = {.seconds = fields.number(), .loadSeconds = loaded.loadSeconds};
  std::vector<Tensors>& outputs = job.result.outputs;
  for (const size_t place : loaded.places) {
    const bool isRepeated = place < outputs.size();
    outputs.push_back(isRepeated ? outputs[place] : Tensors());
    for (size_t left = isRepeated ? 0 : fields.count(); left > 0; --left) outputs.back().push_back(fields.tensor());
  }
  return true;
}

Runtime& Runtimes::of(const Model& model) { return &model.dialect() == &tfliteDialect() ? tflite_ : onnx_; }

LoadedModel::LoadedModel(Runtimes& runtimes, const Model& model, LoadOptions options)
    : runtime_(runtimes.of(model)), state_(std::make_shared<State>()) {
  state_->model = cloneModel(model);
  state_->id = cat(runtime_.modelCount_++);
  Strings results = options.signature.empty() ? namesAtEnds(model.mainGraph()->outputs()) : options.signatureOutputs;
  if (!options.results.empty()) {
    results = exposeInClone(model, *state_->model, options.results);
    options.file.clear();
  }
  std::map<std::string_view, size_t> firstPlaces;
  for (const std::string& name : results) {
    const auto [first, isNew] = firstPlaces.try_emplace(name, state_->places.size());
    state_->places.push_back(first->second);
    if (isNew) state_->asked.push_back(name);
  }
  state_->options = std::move(options);
}

LoadedModel::~LoadedModel() {
  runtime_.enqueue(std::make_shared<Run::State>(Run::State{.kind = Run::State::Kind::Close, .loaded = state_}));
}

Run LoadedModel::run(Feed feed, double timeLimit) {
  return runtime_.enqueue(
      std::make_shared<Run::State>(Run::State{.loaded = state_, .feed = std::move(feed), .timeLimit = timeLimit}));
}

Run LoadedModel::load() {
  return runtime_.enqueue(std::make_shared<Run::State>(Run::State{.kind = Run::State::Kind::Load, .loaded = state_}));
}

}  // namespace netlathe
