#include "library/netlathe.h"

#include "api/model_file.h"
#include "api/optimization.h"

namespace netlathe {

std::string optimize(const std::string& input, const std::string& output, const std::string& options) {
  outputFormat(output);
  const ModelFile file = loadModel(nativeFileSystem(), input);
  Optimization optimization(*file.model, input, parseOptions(options));
  while (optimization.step()) {
  }
  Report report = optimization.report();
  report.before.fileBytes = file.byteSize();
  uint64_t size = 0;
  for (const OutputFile& written : saveModel(*file.model, nativeFileSystem(), output, {file.sources}))
    size += written.plan.size();
  report.after.fileBytes = size;
  return toJson(report);
}

}  // namespace netlathe
