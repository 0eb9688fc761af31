#include "files/model_file.h"

#include "analysis/summary.h"
#include "base/error.h"
#include "files/file_formats.h"
#include "io/path.h"

namespace netlathe {
namespace {

/// Tensors may share their bytes in a file, but each is compared, and may be written, by itself.
void refuseRepeatedWeights(const ModelFile& file) {
  constexpr uint64_t kMostGrowth = 64;
  constexpr uint64_t kFreeBytes = uint64_t{512} << 20;
  if (summarize(*file.model).weightBytes > kFreeBytes + (kMostGrowth * file.byteSize())) {
    fail("its tensors share their bytes so often that they take more than ", kMostGrowth, " times its size");
  }
}

}  // namespace

uint64_t ModelFile::byteSize() const {
  uint64_t size = 0;
  for (const SourceRef& source : sources) size += source->size();
  return size;
}

ModelFile readModel(const SourceRef& source, const SourceOpener& opener) {
  ModelFile file{.sources = {source}};
  const SourceOpener recordingOpener = [&](const std::string& path) {
    SourceRef data = opener ? opener(path) : nullptr;
    if (data) file.sources.push_back(data);
    return data;
  };
  try {
    const FileFormat& format = recognizeFormat(*source);
    file.format = format.name;
    file.model = format.read(source, recordingOpener);
    refuseRepeatedWeights(file);
  } catch (const Error& error) {
    fail(printable(source->name()), ": ", error.what());
  }
  return file;
}

ModelFile loadModel(FileSystem& files, const std::string& path) {
  ModelFile file = readModel(openFile(files, path), folderOpener(files, path));
  // A data file that was opened after the model had been replaced may be that of its successor.
  if (file.sources.size() > 1) requireInPlace(files, *file.sources[0]);
  return file;
}

std::string_view outputFormat(std::string_view path) { return formatForEnding(path).name; }

OutputFiles planModel(const Model& model, std::string_view path, const std::string& dataName) {
  const std::string name(fileName(path));
  return formatForModel(model, path).plan(model, name, dataName.empty() ? name + ".data" : dataName);
}

uint64_t totalSize(const OutputFiles& files) {
  uint64_t total = 0;
  for (const OutputFile& file : files) total += file.plan.size();
  return total;
}

}  // namespace netlathe
