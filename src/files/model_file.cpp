#include "files/model_file.h"

#include <algorithm>
#include <utility>

#include "analysis/summary.h"
#include "base/error.h"
#include "files/file_formats.h"
#include "io/path.h"
#include "io/staged_file.h"
#include "tensor/plan_stream.h"

namespace netlathe {
namespace {

/// Writes plans to new files, and reports the progress over all of them.
class PlanSaver {
 public:
  PlanSaver(FileSystem& files, uint64_t total, std::function<void(uint64_t, uint64_t)> onProgress)
      : files_(files), total_(total), onProgress_(std::move(onProgress)) {}

  void write(const OutputPlan& plan, const std::string& path) {
    const std::unique_ptr<Sink> sink = files_.create(path);
    // Progress comes before the first step too, or a file of one chunk could not be cancelled.
    for (PlanStream stream(plan, *sink);; stream.step()) {
      if (onProgress_) onProgress_(std::min(total_, written_ + stream.written()), total_);
      if (stream.isDone()) break;
    }
    sink->close();
    written_ += plan.size();
  }

  void replace(const OutputPlan& plan, const std::string& path) {
    if (files_.kind(path) == FileKind::Stream) {
      write(plan, path);
      return;
    }
    StagedFile staged(files_, path);
    write(plan, staged.path());
    staged.moveTo(path);
  }

 private:
  FileSystem& files_;
  uint64_t total_;
  std::function<void(uint64_t, uint64_t)> onProgress_;
  uint64_t written_ = 0;
};

/// Tensors may share their bytes in a file, but each is compared, and may be written, by itself.
void refuseRepeatedWeights(const ModelFile& file) {
  constexpr uint64_t kMostGrowth = 64;
  constexpr uint64_t kFreeBytes = uint64_t{512} << 20;
  if (summarize(*file.model).weightBytes > kFreeBytes + (kMostGrowth * file.byteSize())) {
    fail("its tensors share their bytes so often that they take more than ", kMostGrowth, " times its size");
  }
}

void refuseFolder(FileSystem& files, const std::string& path) {
  if (files.kind(path) == FileKind::Folder) fail("cannot write '", printable(path), "': it is a folder");
}

[[noreturn]] void failWriting(const std::string& path, const FileError& error) {
  fail("cannot write '", printable(path), "': ", error.what());
}

/// Whether replacing `path` would take away `input`, or the link that it was opened by.
bool wouldReplace(FileSystem& files, const std::string& path, const Source& input) {
  if (files.kind(path) == FileKind::Missing || files.kind(input.name()) == FileKind::Missing) return false;
  const auto sameEntry = [&](const std::string& other) {
    return fileName(path) == fileName(other) &&
           files.realPath(cat(folderPrefix(path), '.')) == files.realPath(cat(folderPrefix(other), '.'));
  };
  return sameEntry(input.name()) || sameEntry(files.realPath(input.name()));
}

/// The usual name, unless that is a file of an input that must stay intact.
std::string chooseDataPath(FileSystem& files, const std::string& path, const std::vector<SourceRef>& inputs) {
  std::string dataPath = path + ".data";
  if (inputs.empty() || wouldReplace(files, path, *inputs.front())) return dataPath;
  const auto isInput = [&](const std::string& candidate) {
    return std::ranges::any_of(inputs, [&](const SourceRef& input) { return wouldReplace(files, candidate, *input); });
  };
  if (isInput(path)) throw FileError("it is a data file of the input");
  for (int number = 1; isInput(dataPath); ++number) dataPath = cat(path, '.', number, ".data");
  return dataPath;
}

/// Gives the model's file when it refers to a data file of that name.
using ModelFilePlanner = std::function<OutputPlan(const std::string& dataName)>;

void saveWithDataFile(FileSystem& files, PlanSaver& saver, const OutputFiles& output, const std::string& path,
                      const ModelFilePlanner& planFor) {
  const std::string dataPath = cat(folderPrefix(path), output[1].name);
  refuseFolder(files, dataPath);
  if (files.kind(path) == FileKind::Stream) throw FileError("it is a device or a pipe, and the model needs two files");
  StagedFile model(files, path);
  StagedFile data(files, path);
  saver.write(output[1].plan, data.path());
  saver.write(output[0].plan, model.path());
  if (files.kind(path) == FileKind::Missing || files.kind(dataPath) == FileKind::Missing) {
    data.moveTo(dataPath);
    model.moveTo(path);
    return;
  }

  // Two files cannot be replaced in one step, and the old model must never meet the new data. So an interim model,
  // which finds the new data under its temporary name, stands in while the data file is replaced.
  StagedFile interim(files, path);
  StagedFile dataTwin(files, path);
  saver.write(planFor(std::string(fileName(data.path()))), interim.path());
  if (!files.link(data.path(), dataTwin.path())) saver.write(output[1].plan, dataTwin.path());
  interim.moveTo(path);
  data.setKept(true);
  dataTwin.moveTo(dataPath);
  model.moveTo(path);
  data.setKept(false);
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
  return readModel(openFile(files, path), folderOpener(files, path));
}

std::string_view outputFormat(std::string_view path) { return formatForEnding(path).name; }

OutputFiles planModel(const Model& model, std::string_view path) {
  const std::string name(fileName(path));
  return formatForModel(model, path).plan(model, name, name + ".data");
}

uint64_t totalSize(const OutputFiles& files) {
  uint64_t total = 0;
  for (const OutputFile& file : files) total += file.plan.size();
  return total;
}

OutputFiles saveModel(const Model& model, FileSystem& files, const std::string& path, const SaveOptions& options) {
  refuseFolder(files, path);
  const FileFormat& format = formatForModel(model, path);
  const std::string name(fileName(path));
  try {
    const std::string dataPath = chooseDataPath(files, path, options.inputs);
    OutputFiles output = format.plan(model, name, std::string(fileName(dataPath)));
    PlanSaver saver(files, totalSize(output), options.onProgress);
    if (output.size() == 1) {
      saver.replace(output[0].plan, path);
    } else {
      saveWithDataFile(files, saver, output, path,
                       [&](const std::string& dataName) { return format.plan(model, name, dataName)[0].plan; });
    }
    return output;
  } catch (const FileError& error) {
    failWriting(path, error);
  }
}

void saveFile(const OutputPlan& plan, FileSystem& files, const std::string& path) {
  refuseFolder(files, path);
  try {
    PlanSaver(files, plan.size(), nullptr).replace(plan, path);
  } catch (const FileError& error) {
    failWriting(path, error);
  }
}

}  // namespace netlathe
