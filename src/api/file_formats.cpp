#include "api/file_formats.h"

#include <algorithm>
#include <array>
#include <vector>

#include "api/foreign_file.h"
#include "base/error.h"
#include "formats/onnx/onnx_format.h"
#include "io/path.h"

namespace netlathe {
namespace {

constexpr uint64_t kHeadSize = 4096;

/// The first that recognizes a file reads it.
constexpr std::array kFileFormats{
    FileFormat{.name = "onnx", .ending = ".onnx", .recognize = looksLikeOnnx, .read = readOnnx, .plan = planOnnx},
};

std::string listEndings(bool readableOnly) {
  std::vector<std::string_view> endings;
  for (const FileFormat& format : kFileFormats) {
    if (format.read || !readableOnly) endings.push_back(format.ending);
  }
  return join(endings);
}

}  // namespace

const FileFormat& recognizeFormat(const Source& source) {
  if (source.size() == 0) fail("the file is empty");
  Bytes head(static_cast<size_t>(std::min(source.size(), kHeadSize)));
  source.read(0, head);
  const std::string_view foreign = describeForeignFile(head);
  if (!foreign.empty()) fail("this is not a model but ", foreign);
  for (const FileFormat& format : kFileFormats) {
    if (format.recognize && format.recognize(head)) return format;
  }
  fail("this is not a model in a known format (", listEndings(true), ')');
}

const FileFormat& formatForEnding(std::string_view path) {
  for (const FileFormat& format : kFileFormats) {
    if (hasEnding(path, format.ending)) return format;
  }
  failUsage("the ending of '", printable(path), "' picks no format; use one of ", listEndings(false));
}

}  // namespace netlathe
