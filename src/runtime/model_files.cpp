#include "runtime/model_files.h"

#include "analysis/stated_types.h"
#include "formats/onnx/onnx_format.h"
#include "formats/tflite/tflite_format.h"
#include "io/path.h"
#include "io/staged_file.h"
#include "ir/clone.h"
#include "ir/names.h"
#include "ir/traversal.h"
#include "tensor/plan_stream.h"

namespace netlathe {

OutputFiles planForRuntime(const Model& model, const std::string& stem) {
  const std::string name = cat(stem, '.', model.dialect().name());
  const std::unique_ptr<Model> copy = cloneModel(model);
  if (!model.dialect().statesTypes()) {
    // The model may come from the middle of an optimization.
    for (Graph* graph : allGraphs(*copy)) sortNodes(*copy, graph);
    assignNames(*copy);
    return planOnnx(*copy, name, name + ".data");
  }
  if (lacksStatedTypes(model)) stateInferredTypes(*copy, false);
  OutputFiles files;
  files.push_back({name, planTflite(*copy)});
  return files;
}

TemporaryModel::TemporaryModel(const Model& model, FileSystem& files, const std::string& folder) : files_(files) {
  const std::string stem = StagedFile(files, folder + '/').path();
  try {
    for (const OutputFile& file : planForRuntime(model, std::string(fileName(stem)))) {
      const std::string path = cat(folder, '/', file.name);
      const std::unique_ptr<Sink> sink = files.create(path, kPrivateMode);
      paths_.push_back(path);
      for (PlanStream stream(file.plan, *sink); !stream.isDone();) stream.step();
      sink->close();
    }
  } catch (const Error& error) {
    removeFiles();
    fail("cannot write a copy for the runtime to '", printable(folder), "': ", error.what());
  }
}

void TemporaryModel::removeFiles() {
  for (const std::string& path : paths_) files_.remove(path);
}

}  // namespace netlathe
