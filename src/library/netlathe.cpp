#include "library/netlathe.h"

#include "api/optimization.h"
#include "files/model_file.h"

namespace netlathe {

std::string optimize(const std::string& input, const std::string& output, const std::string& options) {
  outputFormat(output);
  const ModelFile file = loadModel(nativeFileSystem(), input);
  const auto open = [](const std::string& path) { return openFile(nativeFileSystem(), path); };
  Optimization optimization(*file.model, input, parseOptions(options), open);
  while (optimization.step()) {
  }
  Report report = optimization.report();
  report.before.fileBytes = file.byteSize();
  report.after.fileBytes = totalSize(saveModel(*file.model, nativeFileSystem(), output, {file.sources}));
  return toJson(report);
}

}  // namespace netlathe
