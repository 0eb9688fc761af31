#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "formats/onnx/wire_reader.h"
#include "tensor/tensor.h"

namespace netlathe::wire {

/// Reads TensorProto and SparseTensorProto, and checks that each holds what its sizes ask for.
class TensorReader {
 public:
  explicit TensorReader(SourceOpener opener) : opener_(std::move(opener)) {}

  std::shared_ptr<Tensor> readDense(Reader message);
  /// It goes by the name of its values.
  std::shared_ptr<Tensor> readSparse(Reader message);

 private:
  struct ExternalPlace {
    std::string location;
    std::optional<std::string> offset;
    std::optional<std::string> length;
  };

  static void readPlace(Reader entry, ExternalPlace& place);
  PayloadRef openExternal(const Tensor& tensor, const ExternalPlace& place);
  const SourceRef& dataFile(const std::string& location);

  SourceOpener opener_;
  std::unordered_map<std::string, SourceRef> dataFiles_;
};

}  // namespace netlathe::wire
