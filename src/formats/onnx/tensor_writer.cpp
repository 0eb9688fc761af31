#include "formats/onnx/tensor_writer.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/onnx_format.h"
#include "formats/onnx/placed_payload.h"
#include "formats/onnx/typed_field.h"

namespace netlathe::wire {
namespace {

/// A rewrite may make it the operand that gives a node's shape, and ONNX Runtime refuses an external one there.
bool mayBeShape(const Tensor& tensor) {
  // Floats decide sizes as scales, as a region with two entries for each axis, or as the bounds of a Range.
  constexpr int64_t kMostFloats = 16;
  const int64_t most = isFloat(tensor.type) ? kMostFloats : 2 * static_cast<int64_t>(kMaxRank);
  return tensor.dims.size() <= 1 && tensor.count() <= most;
}

/// A runtime can map a weight that starts on a page. Small ones are packed closely, so that the file hardly grows.
size_t dataAlignment(uint64_t size) {
  constexpr size_t kPage = 4096;
  return size >= 64 * kPage ? kPage : 16;
}

}  // namespace

void TensorWriter::write(Key key, const Tensor& tensor, std::string_view name) {
  if (!tensor.sparse) {
    writeDense(key, tensor, name, true);
    return;
  }
  const auto& [values, indices] = *tensor.sparse;
  out_.begin(key);
  writeDense(sparse_field::kValues, *values, name, false);
  if (indices) writeDense(sparse_field::kIndices, *indices, indices->name, false);
  for (const int64_t dim : tensor.dims) out_.integer(sparse_field::kDims, dim);
  out_.end(tensor.extra);
}

void TensorWriter::writeDense(Key key, const Tensor& tensor, std::string_view name, bool mayMove) {
  const PayloadRef& payload = tensor.payload;
  const bool isWeight = mayMove && payload && payload->size() >= kSmallestExternalWeight;
  const bool isNewWeight = isWeight && tensor.encoding == Encoding::Raw && !payload->range();
  const bool wasExternal = payload && tensor.encoding == Encoding::External;
  const bool isExternal = (wasExternal && !mayBeShape(tensor)) || (isWeight && spill_ == Spill::AllWeights) ||
                          (isNewWeight && spill_ == Spill::NewWeights);
  keptNewWeights_ = keptNewWeights_ || (isNewWeight && !isExternal);

  out_.begin(key);
  for (const int64_t dim : tensor.dims) out_.integer(tensor_field::kDims, dim);
  out_.integerIfSet(tensor_field::kType, static_cast<int64_t>(tensor.type));
  for (const std::string& text : tensor.strings) out_.text(tensor_field::kStrings, text);
  out_.textIfSet(tensor_field::kName, name);
  if (isExternal) {
    writeExternal(payload);
  } else if (payload) {
    writeElements(tensor);
    // ONNX's own loader leaves the same mark, so the two models load as equal.
    if (wasExternal) out_.integer(tensor_field::kLocation, 0);
  }
  out_.end(tensor.extra);
}

void TensorWriter::writeElements(const Tensor& tensor) {
  const Key typedField = typedFieldFor(tensor.type);
  if (tensor.encoding != Encoding::TypedField || typedField == 0) {
    out_.payload(tensor_field::kRaw, tensor.payload);
  } else if (tensor.payload->size() > 0) {
    out_.payload(packed(typedField), encodeTypedField(tensor));
  }
}

uint64_t TensorWriter::placeInDataFile(const PayloadRef& payload) {
  const SourceRange* range = payload->range();
  const void* owner = range ? static_cast<const void*>(range->source.get()) : payload.get();
  const auto [entry, isNew] =
      offsets_.try_emplace({reinterpret_cast<uintptr_t>(owner), range ? range->offset : 0, payload->size()});
  if (isNew) {
    data_.align(std::max(alignment_, dataAlignment(payload->size())));
    entry->second = data_.size();
    data_.append(payload);
  }
  return entry->second;
}

void TensorWriter::writeExternal(const PayloadRef& payload) {
  const auto* placed = dynamic_cast<const PlacedPayload*>(payload.get());
  writeEntry("location", placed ? placed->location() : dataName_);
  writeEntry("offset", cat(placed ? placed->range()->offset : placeInDataFile(payload)));
  writeEntry("length", cat(payload->size()));
  out_.integer(tensor_field::kLocation, kExternalLocation);
}

void TensorWriter::writeEntry(std::string_view key, std::string_view value) {
  out_.begin(tensor_field::kExternalData);
  out_.text(entry_field::kKey, key);
  out_.text(entry_field::kValue, value);
  out_.end();
}

}  // namespace netlathe::wire
