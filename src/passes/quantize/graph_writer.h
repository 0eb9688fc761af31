#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ir/model.h"
#include "rewrite/log.h"

namespace netlathe::quantize {

/// Adds nodes to a model at once, without the checks of a patch, and logs them. Infer the model afterwards.
class GraphWriter {
 public:
  GraphWriter(Model& model, RewriteLog& log) : model_(model), log_(log) {}

  Model& model() const { return model_; }
  /// What follows goes into `graph`, and is logged as made from `origin`.
  void moveTo(Graph* graph, const Node& origin);

  Value* constant(TensorRef tensor, std::string name = {}) {
    return model_.addConstant(graph_, std::move(tensor), std::move(name));
  }
  Value* floats(std::span<const float> numbers, Ints dims, ElementType type = ElementType::Float32);
  Value* ints(const Ints& numbers);

  /// Its results have the element type of operand 0, unless one is given.
  Value* op(std::string_view type, Values inputs, Attributes attributes = {}, ElementType result = {});
  Value* vendorOp(std::string_view type, Values inputs, Attributes attributes = {}, ElementType result = {});
  Node* node(std::string_view domain, std::string_view type, Values inputs, size_t results, Attributes attributes,
             ElementType result = {});
  /// The value itself if it has that type.
  Value* cast(Value* value, ElementType type);

  /// `to` takes the name and the uses of `from`. What only `from` needed is erased.
  void replace(Value* from, Value* to);
  /// The same for one operand.
  void setInput(Node* node, size_t index, Value* value);

 private:
  void eraseUnused(Value* value);

  Model& model_;
  RewriteLog& log_;
  Graph* graph_ = nullptr;
  NodeId origin_{};
};

/// Parts each com.microsoft.Attention that allows it into a MatMul and a MultiHeadAttention.
void unpackAttention(GraphWriter& writer);

}  // namespace netlathe::quantize
