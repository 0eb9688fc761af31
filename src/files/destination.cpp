#include "files/destination.h"

#include <algorithm>
#include <utility>

#include "io/file_access.h"
#include "io/path.h"
#include "tensor/plan_stream.h"

namespace netlathe {
namespace {

/// Whether replacing `path` would take away `input`, or the link that it was opened by.
bool wouldReplace(FileSystem& files, const std::string& path, const Source& input) {
  if (!OpenedFile::of(input) || files.status(input.name()).kind == FileKind::Missing) return false;
  const std::string entry = entryPath(files, path);
  return entry == entryPath(files, input.name()) || entry == files.realPath(input.name());
}

}  // namespace

Destination::Destination(FileSystem& files, std::string path, const SaveOptions& options, uint64_t total)
    : files_(files), path_(std::move(path)), options_(options), total_(total), old_(files.status(path_)) {
  if (old_.kind == FileKind::Folder) throw FileError("it is a folder");
  if (old_.kind != FileKind::File || options.inputs.empty()) return;
  replacesInput_ = wouldReplace(files, path_, *options.inputs[0]);
  const OpenedFile* input = OpenedFile::of(*options.inputs[0]);
  // Bytes in memory may have been loaded from this very file.
  syncs_ = replacesInput_ || !input || input->whenOpened.identity == old_.identity;
  for (const SourceRef& data : std::span(options.inputs).subspan(replacesInput_ ? options.inputs.size() : 1)) {
    const OpenedFile* file = OpenedFile::of(*data);
    if (file && file->whenOpened.identity == old_.identity) throw FileError("the model is being read from it");
  }
}

void Destination::stage(const OutputPlan& plan, const StagedFile& staged, const FileStatus& replaced) {
  const std::unique_ptr<FileSink> sink = createSuccessor(files_, staged.path(), replaced, options_.inputs);
  pour(plan, *sink);
  if (syncs_) sink->sync();
  sink->close();
}

void Destination::stream(const OutputPlan& plan) {
  const std::unique_ptr<FileSink> sink = files_.create(path_, kOpenMode);
  pour(plan, *sink);
  sink->close();
  requireUnchanged(options_.inputs);
}

void Destination::checkInputs() const {
  requireUnchanged(options_.inputs);
  if (replacesInput_) requireInPlace(files_, *options_.inputs[0]);
}

std::string Destination::commit(StagedFile& staged) {
  std::string identity = files_.status(staged.path()).identity;
  staged.moveTo(path_);
  if (replacesInput_) OpenedFile::of(*options_.inputs[0])->successor = identity;
  return identity;
}

void Destination::settle() const {
  if (syncs_) files_.syncFolder(folderOf(path_));
}

void Destination::reportProgress(uint64_t pending) const {
  if (options_.onProgress) options_.onProgress(std::min(total_, written_ + pending), total_);
}

void Destination::pour(const OutputPlan& plan, Sink& sink) {
  // Progress comes before the first step too, or a file of one chunk could not be cancelled.
  for (PlanStream stream(plan, sink);; stream.step()) {
    reportProgress(stream.written());
    if (stream.isDone()) break;
  }
  written_ += plan.size();
}

}  // namespace netlathe
