#pragma once

// Where a model's values and nodes stand in its TFLite file. Some metadata depend on that.

#include <cstdint>
#include <vector>

#include "ir/model.h"
#include "ops/tflite/record.h"

namespace netlathe::tflite {

/// The fields of the value's Tensor table that its type does not hold.
Record tensorNotes(const Value& value);

/// The sizes in its Tensor table: where a size is open, a placeholder.
Ints storedShape(const Value& value, const Record& notes);

class FileLayout {
 public:
  explicit FileLayout(const Model& model);

  /// For each subgraph. Tensors of the file that the model came from keep their order, and new ones follow.
  const std::vector<Values>& tensors() const { return tensors_; }
  /// -1 for null. Throws Error for a value that nothing defines.
  int64_t indexOf(const Value* value) const;
  Ints indicesOf(std::span<Value* const> values) const;
  /// Of all positions and types. Metadata that were made under another hash are stale.
  int64_t hash() const { return static_cast<int64_t>(hash_); }

 private:
  void numberTensors(const Graph& graph);

  std::vector<Values> tensors_;
  Ints indices_;
  uint64_t hash_ = 0;
};

/// Notes that the entry describes the model in this layout.
void markAsCurrent(MetadataEntry& entry, const FileLayout& layout);
bool isStale(const MetadataEntry& entry, const FileLayout& layout);

}  // namespace netlathe::tflite
