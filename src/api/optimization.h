#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "api/options.h"
#include "api/report.h"
#include "rewrite/pass_manager.h"

namespace netlathe {

/// Optimizes a model in place, in short steps. After an Error the model may be half changed: pass a clone to keep it.
class Optimization {
 public:
  /// Verifies the model and makes the changes to its interface that `options` asks for. Messages call it `name`.
  Optimization(Model& model, std::string name, Options options);

  /// False when nothing is left to do.
  bool step();
  /// From 0 to 1.
  double progress() const { return passes_->progress(); }
  /// See `PassManager::afterPass`.
  void afterEachPass(std::function<void(std::string_view pass)> hook) { passes_->afterPass = std::move(hook); }

  /// After the last step. The sizes of the files are left to the caller.
  Report report() const;

 private:
  /// Adds the time of `work` to the report's, and the model's name to its errors.
  void timed(const std::function<void()>& work);

  Model* model_;
  std::string name_;
  Options options_;
  Summary before_;
  std::vector<NodeLabel> originals_;
  double seconds_ = 0;
  std::unique_ptr<PassManager> passes_;
};

}  // namespace netlathe
