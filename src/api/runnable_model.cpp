#include "api/runnable_model.h"

#include <cstdlib>
#include <set>
#include <utility>

#include "io/staged_file.h"
#include "ir/clone.h"
#include "ir/traversal.h"
#include "ops/onnx/dialect.h"

namespace netlathe {
namespace {

/// False if no node lacked a seed.
bool seedRandomNodes(Model& model) {
  bool changed = false;
  for (const Graph* graph : allGraphs(model)) {
    for (Node* node : graph->nodes()) {
      const std::string& type = node->op().type;
      const bool drops = type == "Dropout" && node->input(2);
      const bool draws = type.starts_with("Random") || type == "Multinomial" || type == "Bernoulli";
      if (!node->op().isStandard || !(drops || draws) || node->attribute("seed")) continue;
      node->attributes.push_back({"seed", drops ? AttributeValue(int64_t{1}) : AttributeValue(1.0F)});
      changed = true;
    }
  }
  return changed;
}

/// The files of a model in the temporary folder.
class TemporaryModel {
 public:
  explicit TemporaryModel(FileSystem& files) : files_(files) {
    const char* folder = std::getenv("TMPDIR");
    path_ = StagedFile(files, cat(folder && *folder != '\0' ? folder : "/tmp", '/')).path() + ".onnx";
  }
  TemporaryModel(const TemporaryModel&) = delete;
  TemporaryModel& operator=(const TemporaryModel&) = delete;
  ~TemporaryModel() {
    files_.remove(path_);
    files_.remove(path_ + ".data");
  }

  const std::string& path() const { return path_; }

 private:
  FileSystem& files_;
  std::string path_;
};

}  // namespace

RunnableModel::RunnableModel(const Model& model, std::string name, bool isItsFile, FileSystem& files)
    : model_(cloneModel(model)),
      name_(std::move(name)),
      isItsFile_(!seedRandomNodes(*model_) && isItsFile),
      files_(&files) {
  if (&model.dialect() != &onnxDialect()) fail(printable(name_), " is not an ONNX model");
}

Session RunnableModel::open(std::string_view provider, bool optimizes) const {
  const TemporaryModel temporary(*files_);
  if (!isItsFile_) saveModel(*model_, *files_, temporary.path());
  try {
    return {isItsFile_ ? name_ : temporary.path(), provider, optimizes};
  } catch (const Error& error) {
    fail("ONNX Runtime cannot load ", printable(name_), ": ", error.what());
  }
}

void RunnableModel::expose(const Strings& results) {
  const std::set<std::string_view> wanted(results.begin(), results.end());
  for (const Node* node : model_->mainGraph()->nodes()) {
    for (Value* result : node->outputs()) {
      if (result && !result->isOutput() && wanted.contains(result->name)) model_->addOutput(node->graph(), result);
    }
  }
  isItsFile_ = false;
}

}  // namespace netlathe
