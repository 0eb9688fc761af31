#pragma once

// Reading and saving a model in any of its formats. Every Error names the file and the cause.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_system.h"
#include "ir/model.h"
#include "tensor/output_plan.h"

namespace netlathe {

/// A model as it was read. It is neither verified nor inferred, so that a broken one can be inspected.
struct ModelFile {
  std::unique_ptr<Model> model;
  /// Such as "onnx".
  std::string_view format;
  /// The model's own file, then the data files that it refers to.
  std::vector<SourceRef> sources;

  /// Of all those files.
  uint64_t byteSize() const;
};

/// Recognizes the format by the content. `opener` may be empty: a model with data files is then refused.
ModelFile readModel(const SourceRef& source, const SourceOpener& opener = {});
ModelFile loadModel(FileSystem& files, const std::string& path);

/// The format that the ending of `path` picks. Throws UsageError if there is none: ask before any long work.
std::string_view outputFormat(std::string_view path);

/// The files that hold `model` under that name, in the format of its ending. A folder in `path` is ignored.
/// The plans share the model's tensors, and stay valid when it changes.
OutputFiles planModel(const Model& model, std::string_view path, const std::string& dataName = {});

uint64_t totalSize(const OutputFiles& files);

struct SaveOptions {
  /// The files that the model was read from (`ModelFile::sources`). They stay intact unless the first is itself
  /// replaced, and the new files are no more widely readable than they are.
  std::vector<SourceRef> inputs;
  /// Called now and then with the bytes written so far and in all. It may throw, to cancel.
  std::function<void(uint64_t written, uint64_t total)> onProgress;
  /// Called with each sentence that the user should read, such as why a data file has an unusual name.
  std::function<void(std::string note)> onNote;
  /// For the data file, without a folder, in place of "OUT.data".
  std::string dataName;
};

/// Writes what `planModel` gives, perhaps with another name for the data file, and returns that. However it ends,
/// `path` holds the old model or the new one, whole, and every other model in its folder is as it was.
OutputFiles saveModel(const Model& model, FileSystem& files, const std::string& path, const SaveOptions& options = {});

/// Writes any one file, such as a report, whole or not at all. `inputs` are those of SaveOptions.
void saveFile(const OutputPlan& plan, FileSystem& files, const std::string& path,
              const std::vector<SourceRef>& inputs = {});

}  // namespace netlathe
