#include <algorithm>
#include <utility>

#include "api/session.h"
#include "files/data_placement.h"
#include "files/paths.h"

namespace netlathe {

void Session::checkOutput(FileSystem& files, const std::string& path, const Options& options) const {
  outputFormat(path);
  requireFolderOf(files, path);
  refuseOverwriting(files, "OUT", path, pathsNamedBy(options));
  if (!options.reuseData) return;
  if (!isSameFolder(files, name(), path) || isSameFile(files, name(), path)) {
    failUsage("--reuse-data needs OUT to be another file in the folder of IN");
  }
}

const Model& Session::modelToWrite(std::string_view path, const Options& options) {
  const std::string_view format = outputFormat(path);
  if (format != "dot") requireSound();
  if (!options.reuseData && !options.saveAsExternalData) return model();
  if (format != "onnx") failUsage("only an .onnx file can have external data");
  const ModelFile& placed = workingFile();
  if (options.reuseData) {
    if (placed.sources.size() < 2) fail(printable(name()), ": it has no external data for --reuse-data to reuse");
    leaveWeightsInPlace(placed);
  }
  if (options.saveAsExternalData) moveWeightsOut(*placed.model);
  return *placed.model;
}

OutputFiles Session::files(const std::string& name, const Options& options) {
  requireUnchanged(file_.sources);
  OutputFiles planned = planModel(modelToWrite(name, options), name, options.dataFile);
  report_.after.fileBytes = totalSize(planned);
  return planned;
}

OutputFiles Session::save(FileSystem& files, const std::string& path, const Options& options,
                          std::function<void(uint64_t, uint64_t)> onProgress) {
  checkOutput(files, path, options);
  const auto note = [this](std::string text) {
    if (std::ranges::count(report_.hints, text) == 0) report_.hints.push_back(std::move(text));
  };
  OutputFiles written = saveModel(modelToWrite(path, options), files, path,
                                  {file_.sources, std::move(onProgress), note, options.dataFile});
  if (options.reuseData &&
      !std::ranges::all_of(file_.sources, [](const SourceRef& data) { return canBeReused(*data); })) {
    note("Data files that are links out of the folder were copied, not reused: runtimes would not follow them.");
  }
  report_.after.fileBytes = totalSize(written);
  return written;
}

}  // namespace netlathe
