#pragma once

#include <memory>
#include <string>

#include "api/model_file.h"
#include "runtime/onnx_runtime.h"

namespace netlathe {

/// A model to open in the runtime. It goes there as its own file if it can, so that no code of this project stands
/// between them, and otherwise through a temporary file.
class RunnableModel {
 public:
  /// Messages call it `name`. With `isItsFile`, that is the path of an ONNX file that holds exactly `model`.
  RunnableModel(const Model& model, std::string name, bool isItsFile, FileSystem& files);

  const Model& model() const { return *model_; }
  const std::string& name() const { return name_; }

  Session open(std::string_view provider, bool optimizes) const;
  /// Also returns these results of the main graph from now on.
  void expose(const Strings& results);

 private:
  /// A copy, whose random operators have a seed.
  std::unique_ptr<Model> model_;
  std::string name_;
  bool isItsFile_;
  FileSystem* files_;
};

}  // namespace netlathe
