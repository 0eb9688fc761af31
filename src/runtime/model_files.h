#pragma once

// The files that a runtime reads a model from.

#include <string>

#include "io/file_system.h"
#include "ir/model.h"
#include "tensor/output_plan.h"

namespace netlathe {

/// In the format of its dialect, with the ending added to `stem`.
OutputFiles planForRuntime(const Model& model, const std::string& stem);

/// Those files in a folder, for as long as it lives.
class TemporaryModel {
 public:
  TemporaryModel(const Model& model, FileSystem& files, const std::string& folder);
  TemporaryModel(const TemporaryModel&) = delete;
  TemporaryModel& operator=(const TemporaryModel&) = delete;
  ~TemporaryModel() { removeFiles(); }

  const std::string& path() const { return paths_.front(); }

 private:
  void removeFiles();

  FileSystem& files_;
  Strings paths_;
};

}  // namespace netlathe
