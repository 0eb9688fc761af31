#pragma once

// FlatBuffers by the schema's tables. The library's own reader needs the whole file in memory, and generated code
// for every table.

#include <cstdint>
#include <string>

#include "ops/tflite/record.h"
#include "tensor/output_plan.h"

namespace netlathe::tflite {

inline constexpr std::string_view kFileIdentifier = "TFL3";
inline constexpr int64_t kSchemaVersion = 3;
inline constexpr size_t kBufferAlignment = 16;

struct FlatFile {
  /// The bytes that a table gives by offset and size are in its Blob, beside that offset.
  Record model;
  /// Where the last thing that it refers to ends.
  uint64_t end = 0;
};

/// Checks every offset. Throws Error for a field that the schema does not know.
FlatFile readFlatFile(const SourceRef& source);

/// A Blob goes after the FlatBuffer if its table has an offset, or if the FlatBuffer would pass 2 GiB.
OutputPlan planFlatFile(const Record& model);

/// The fields by which a table refers to bytes after the FlatBuffer, in place of its Blob.
struct OutsideFields {
  std::string_view offset;
  std::string_view size;
};
inline OutsideFields outsideFieldsOf(const Field& blob) {
  if (blob.name == "data") return {"offset", "size"};
  return {"large_custom_options_offset", "large_custom_options_size"};
}
/// Offsets 0 and 1 both mean that there is nothing outside. Any other stands for the real one until it is written.
inline constexpr int64_t kOutsideOffset = 2;
inline bool liesOutside(const Record& record, const Field& blob) {
  return static_cast<uint64_t>(record.number(outsideFieldsOf(blob).offset)) >= kOutsideOffset;
}

/// Throws Error if it is too large to hold in memory.
std::string loadBytes(const Payload& payload, std::string_view what);

}  // namespace netlathe::tflite
