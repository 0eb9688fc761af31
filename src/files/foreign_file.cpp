#include "files/foreign_file.h"

#include <algorithm>
#include <array>
#include <cstddef>

namespace netlathe {
namespace {

using namespace std::string_view_literals;

struct ForeignMark {
  size_t offset;
  std::string_view bytes;
  std::string_view description;
};

constexpr std::string_view kPickle = "a Python pickle, such as a PyTorch checkpoint: export the model to ONNX first";
constexpr std::string_view kZipMark = "PK\x03\x04";

constexpr std::array<ForeignMark, 17> kForeignMarks{{
    {0, "version https://git-lfs", "a Git LFS pointer: fetch the real file with 'git lfs pull'"},
    {0, "/annex/objects/", "a git-annex pointer: fetch the real file with 'git annex get'"},
    {0, kZipMark, "a zip archive: unpack it first"},
    {0, "\x80\x02", kPickle},
    {0, "\x80\x03", kPickle},
    {0, "\x80\x04", kPickle},
    {0, "\x80\x05", kPickle},
    {4, "\0\0\0\0{"sv, "a safetensors file, which holds weights but no graph: export the model to ONNX first"},
    {0, "GGUF", "a GGUF file, which holds weights but no graph"},
    {0, "\x89HDF\r\n", "an HDF5 file, such as a Keras model: export the model to ONNX first"},
    {0, "\x93NUMPY", "a NumPy array"},
    {4, "ORTM", "a model in ONNX Runtime's own format: use the ONNX model that it was made from"},
    {0, "\x1F\x8B", "a gzip archive: unpack it first"},
    {0,
     "\xFD"
     "7zXZ",
     "an xz archive: unpack it first"},
    {0, "\x28\xB5\x2F\xFD", "a Zstandard archive: unpack it first"},
    {4, "1AY&SY", "a bzip2 archive: unpack it first"},
    {257, "ustar", "a tar archive: unpack it first"},
}};

}  // namespace

std::string_view describeForeignFile(std::span<const uint8_t> head) {
  std::string_view text(reinterpret_cast<const char*>(head.data()), head.size());
  if (text.starts_with(kZipMark) && text.find("data.pkl") != std::string_view::npos) {
    return "a PyTorch checkpoint: export the model to ONNX first";
  }
  for (const auto& [offset, bytes, description] : kForeignMarks) {
    if (text.substr(std::min(offset, text.size())).starts_with(bytes)) return description;
  }
  text.remove_prefix(std::min(text.size(), text.find_first_not_of("\xEF\xBB\xBF \t\r\n")));
  return text.starts_with('<') ? "an HTML or XML page: if it was downloaded, the link did not lead to the file itself"
                               : "";
}

}  // namespace netlathe
