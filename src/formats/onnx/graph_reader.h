#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "formats/onnx/name_scope.h"
#include "formats/onnx/tensor_reader.h"
#include "ir/model.h"

namespace netlathe::wire {

/// Reads graphs and the bodies of functions into a model that has its opsets and functions already.
class GraphReader {
 public:
  GraphReader(Model& model, SourceOpener opener) : model_(model), tensors_(std::move(opener)) {}

  /// Protobuf merges a message that comes in several parts.
  void readMainGraph(std::span<const Reader> parts);
  /// The fields that describe the body, and the defaults of attributes. It ignores the others.
  void readFunctionBody(Reader message, Function& function);
  static bool isFunctionBodyField(Key key);

 private:
  void readGraphFields(Reader message, NameScope& scope);
  Graph* readSubgraph(const Reader& message, NameScope* outer);
  void readNode(Reader message, NameScope& scope);
  Attribute readAttributeIn(const Reader& message, NameScope* scope);
  Value* addInput(std::string_view name, NameScope& scope);
  void addInitializer(std::shared_ptr<Tensor> tensor, NameScope& scope);

  Model& model_;
  TensorReader tensors_;
  const Function* function_ = nullptr;
  size_t depth_ = 0;
};

}  // namespace netlathe::wire
