#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "formats/onnx/wire_writer.h"
#include "tensor/tensor.h"

namespace netlathe::wire {

/// Which tensors go to the data file, beside those that came from one.
enum class Spill : uint8_t { None, NewWeights, AllWeights };

/// Writes TensorProto and SparseTensorProto, and fills the data file.
class TensorWriter {
 public:
  TensorWriter(Writer& out, std::string dataName, Spill spill, size_t alignment)
      : out_(out), dataName_(std::move(dataName)), spill_(spill), alignment_(alignment) {}

  /// As the message that its kind needs: `key` must be a field of that message type.
  void write(Key key, const Tensor& tensor, std::string_view name);

  bool usesDataFile() const { return !offsets_.empty(); }
  /// Whether Spill::NewWeights would have moved a tensor that stayed in the model file.
  bool keptNewWeights() const { return keptNewWeights_; }
  OutputPlan takeDataFile() { return std::move(data_); }

 private:
  void writeDense(Key key, const Tensor& tensor, std::string_view name, bool mayMove);
  void writeElements(const Tensor& tensor);
  /// Returns its offset there.
  uint64_t placeInDataFile(const PayloadRef& payload);
  void writeExternal(const PayloadRef& payload);
  void writeEntry(std::string_view key, std::string_view value);

  Writer& out_;
  std::string dataName_;
  Spill spill_;
  size_t alignment_;
  OutputPlan data_;
  /// By the source or payload, the offset in it and the size: tensors that shared their bytes still do.
  std::map<std::tuple<uintptr_t, uint64_t, uint64_t>, uint64_t> offsets_;
  bool keptNewWeights_ = false;
};

}  // namespace netlathe::wire
