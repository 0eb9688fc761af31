#include "files/file_formats.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.h"
#include "files/dot_file.h"
#include "files/foreign_file.h"
#include "files/outline_file.h"
#include "files/tflite_file.h"
#include "formats/nlg/nlg.h"
#include "formats/onnx/onnx_format.h"
#include "formats/text/json.h"
#include "formats/text/text_form.h"
#include "formats/tflite/tflite_format.h"
#include "io/path.h"

namespace netlathe {
namespace {

constexpr uint64_t kHeadSize = 4096;

std::string_view headAsText(std::span<const uint8_t> head) {
  return {reinterpret_cast<const char*>(head.data()), head.size()};
}

/// An ONNX file has its producer's name, such as "ORTModule", where other formats have their mark. The offset or the
/// length that those start with is far smaller than its first four bytes would be.
bool isSurelyOnnx(std::span<const uint8_t> head) {
  return head.size() > 3 && head[0] == 0x08 && head[3] != 0 && looksLikeOnnx(head);
}

template <bool (*Recognize)(std::string_view), auto Read, auto Write>
constexpr FileFormat outlineFormat(std::string_view name, std::string_view ending) {
  return {.name = name,
          .ending = ending,
          .recognize = [](std::span<const uint8_t> head) { return Recognize(headAsText(head)); },
          .read = [](const SourceRef& source, const SourceOpener& /*opener*/) { return completeModel(Read(source)); },
          .plan =
              [](const Model& model, const std::string& fileName, const std::string& /*dataName*/) {
                OutputFiles files;
                files.push_back({fileName, Write(outlineForFile(model))});
                return files;
              }};
}

/// The first that recognizes a file reads it.
constexpr std::array kFileFormats{
    outlineFormat<looksLikeNlg, readNlg, writeNlg>("nlg", ".nlg"),
    FileFormat{.name = "tflite",
               .ending = ".tflite",
               .recognize = looksLikeTflite,
               .read = [](const SourceRef& source, const SourceOpener& /*opener*/) { return readTflite(source); },
               .plan = planTfliteFile,
               .dialect = "tflite"},
    FileFormat{.name = "onnx",
               .ending = ".onnx",
               .recognize = looksLikeOnnx,
               .read = readOnnx,
               .plan = planOnnx,
               .dialect = "onnx"},
    outlineFormat<looksLikeJson, readJson, writeJson>("json", ".json"),
    outlineFormat<looksLikeText, readText, writeText>("text", ".txt"),
    FileFormat{.name = "dot", .ending = ".dot", .plan = planDot},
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
  if (isSurelyOnnx(head)) return formatForEnding(".onnx");
  // A FlatBuffer starts with an offset, which may look like the mark of any other file.
  const std::string_view foreign =
      looksLikeNlg(headAsText(head)) || looksLikeTflite(head) ? "" : describeForeignFile(head);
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

const FileFormat& formatForModel(const Model& model, std::string_view path) {
  const FileFormat& format = formatForEnding(path);
  if (!format.dialect.empty() && format.dialect != model.dialect().name()) {
    fail("cannot write '", printable(path), "': the model's operators are those of ", model.dialect().name(),
         ", and netlathe does not translate them to ", format.dialect);
  }
  return format;
}

}  // namespace netlathe
