#include "files/tflite_file.h"

#include <memory>

#include "analysis/stated_types.h"
#include "formats/tflite/tflite_format.h"
#include "ir/clone.h"
#include "ir/verifier.h"

namespace netlathe {

OutputFiles planTfliteFile(const Model& model, const std::string& name, const std::string& /*dataName*/) {
  std::unique_ptr<Model> completed;
  if (lacksStatedTypes(model)) {
    verify(model);
    completed = cloneModel(model);
    stateInferredTypes(*completed, false);
  }
  OutputFiles files;
  files.push_back({name, planTflite(completed ? *completed : model)});
  return files;
}

}  // namespace netlathe
