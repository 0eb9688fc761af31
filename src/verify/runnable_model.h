#pragma once

#include <memory>
#include <string>

#include "files/model_file.h"
#include "runtime/runtime.h"

namespace netlathe {

class RuntimeSession {
 public:
  RuntimeSession(Runtimes& runtimes, const Model& model, LoadOptions options, Strings outputs)
      : loaded_(runtimes, model, std::move(options)), outputs_(std::move(outputs)) {
    loadSeconds_ = loaded_.load().take().loadSeconds;
  }
  double loadSeconds() const { return loadSeconds_; }
  RunResult run(const Feed& feed, const Strings& outputs);

 private:
  LoadedModel loaded_;
  Strings outputs_;
  double loadSeconds_;
};

Runtimes& sharedRuntimes();
inline Runtime& runtimeFor(const Model& model) { return sharedRuntimes().of(model); }

/// A model to open in its runtime. It goes there as its own file if it can, so that no code of this project stands
/// between them, and otherwise through a temporary file.
class RunnableModel {
 public:
  /// Messages call it `name`. With `isItsFile`, that is the path of a file that holds exactly `model`, in the format
  /// of its dialect.
  RunnableModel(const Model& model, std::string name, bool isItsFile, FileSystem& files);

  const Model& model() const { return *model_; }
  const std::string& name() const { return name_; }

  /// The keys of its signatures, after an empty one if none of them runs the main graph.
  Strings entryPoints() const;
  /// A copy that runs one of those. Its inputs and outputs have the names that the signature gives them.
  RunnableModel enteredAt(const std::string& key) const;
  const Graph& graph() const { return *graph_; }
  /// The names that the graph's inputs have in the model.
  const Strings& storedInputNames() const { return storedInputNames_; }

  std::unique_ptr<RuntimeSession> open(const std::string& provider, bool optimizes) const;
  /// Also returns these results of the graph from now on.
  void expose(const Strings& results);

 private:
  /// A copy, whose random operators have a seed.
  std::unique_ptr<Model> model_;
  Graph* graph_;
  /// Empty for the main graph.
  std::string signature_;
  Strings storedInputNames_;
  std::string name_;
  bool isItsFile_;
  FileSystem* files_;
};

}  // namespace netlathe
