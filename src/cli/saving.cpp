#include "cli/saving.h"

#include "files/data_placement.h"
#include "io/path.h"

namespace netlathe {
namespace {

std::string folderOfPath(const std::string& path) { return cat(folderPrefix(path), '.'); }

std::string resolvedPath(const std::string& path, FileSystem& files) {
  if (files.kind(path) == FileKind::File) return files.realPath(path);
  return cat(files.realPath(folderOfPath(path)), '/', fileName(path));
}

}  // namespace

void placeWeights(const ModelFile& file, const Arguments& arguments, Host& host) {
  const bool reuses = arguments.has(kReuseDataFlag);
  if (!reuses && !arguments.has(kExternalDataFlag)) return;
  const std::string& input = arguments.operands[0];
  const std::string& output = arguments.operands[1];
  if (outputFormat(output) != "onnx") failUsage("only an .onnx file can have external data");
  if (reuses) {
    if (host.files().realPath(folderOfPath(input)) != host.files().realPath(folderOfPath(output)) ||
        isSameFile(input, output, host)) {
      failUsage("--reuse-data needs OUT to be another file in the folder of IN");
    }
    if (file.sources.size() < 2) fail(printable(input), ": it has no external data for --reuse-data to reuse");
    leaveWeightsInPlace(file);
  }
  if (arguments.has(kExternalDataFlag)) moveWeightsOut(*file.model);
}

uint64_t saveWithProgress(const ModelFile& file, const std::string& path, Host& host, ProgressLine& progress) {
  const auto onProgress = [&](uint64_t written, uint64_t total) {
    if (host.isInterrupted()) fail("interrupted");
    progress.update("Writing", static_cast<double>(written) / static_cast<double>(total + 1));
  };
  host.deferInterrupts();
  return totalSize(saveModel(*file.model, host.files(), path, {file.sources, onProgress}));
}

void saveText(std::string_view text, const std::string& path, Host& host) {
  OutputPlan plan;
  plan.append(text);
  saveFile(plan, host.files(), path);
}

void requireFolderOf(const std::string& path, Host& host) {
  if (host.files().kind(folderOfPath(path)) != FileKind::Folder) {
    fail("cannot write '", printable(path), "': its folder does not exist");
  }
}

bool isSameFile(const std::string& a, const std::string& b, Host& host) {
  return resolvedPath(a, host.files()) == resolvedPath(b, host.files());
}

}  // namespace netlathe
