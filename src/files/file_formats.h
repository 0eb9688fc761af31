#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "ir/model.h"
#include "tensor/output_plan.h"

namespace netlathe {

struct FileFormat {
  std::string_view name;
  /// In lower case, with the dot.
  std::string_view ending;
  /// From the first bytes of a file. It and `read` are null for a format that is only written.
  bool (*recognize)(std::span<const uint8_t> head);
  std::unique_ptr<Model> (*read)(const SourceRef& source, const SourceOpener& opener);
  /// A format that needs a second file, for the weights, calls it `dataName`.
  OutputFiles (*plan)(const Model& model, const std::string& name, const std::string& dataName);
  /// The dialect of the models that it can hold; empty for all.
  std::string_view dialect;
};

/// Throws Error that says what the file is instead.
const FileFormat& recognizeFormat(const Source& source);
/// Throws UsageError if the ending picks none.
const FileFormat& formatForEnding(std::string_view path);
/// Also throws Error if that format cannot hold the model.
const FileFormat& formatForModel(const Model& model, std::string_view path);

}  // namespace netlathe
