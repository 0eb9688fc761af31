#pragma once

#include <string_view>
#include <unordered_set>

#include "passes/onnx/shapes/size_builder.h"
#include "rewrite/patch.h"

namespace netlathe::adapt {

/// Adds nodes to one graph, in either dialect. These changes are asked for and alter the types of values, so no
/// Rewriter weighs them. What the model's opset cannot say is an Error.
class Workbench {
 public:
  /// It can read the sizes that `outer` can.
  Workbench(Model& model, Graph* graph, const Workbench* outer = nullptr);

  Model& model() const { return model_; }
  Patch& patch() { return patch_; }
  bool isOnnx() const { return !model_.dialect().statesTypes(); }

  /// Lets later nodes read its sizes.
  void offer(Value* tensor);
  /// Makes the new nodes part of the graph.
  void commit();

  /// An operator by the name that the dialect has for it. The result has the element type of operand 0, or `element`.
  Value* add(std::string_view type, Values operands, Attributes attributes = {},
             ElementType element = ElementType::Undefined);
  /// A vector of the type that the dialect has for axes and sizes.
  Value* indices(const Ints& numbers);
  /// The same, from the sizes of tensors on offer. Null if one is out of reach.
  Value* findSizes(const Dims& sizes, bool asScalar = false);
  Value* sizes(const Dims& sizes, bool asScalar = false);
  /// The operand with which a reshape takes `x` to these sizes.
  Value* reshapeTarget(const Value& x, const Dims& to);

  /// Always a new node.
  Value* reshape(Value* x, const Dims& to);
  Value* transpose(Value* x, const Ints& permutation);
  /// Along an axis of size 1.
  Value* repeat(Value* x, size_t axis, Dim count);
  Value* cast(Value* x, ElementType element);

  /// Gives a value sizes that are known by construction.
  Value* assume(Value* value, Dims sizes) const;

 private:
  Value* findTfliteSize(Dim size);

  Model& model_;
  RewriteSettings settings_;
  WalkMemory memory_;
  Patch patch_;
  onnx::SizeBuilder builder_;
  Values sources_;
  std::unordered_set<uint64_t> offeredSizes_;
  size_t committed_ = 0;
};

/// `heir` takes the name of `value`, and what else the file says of it, apart from its type.
void inheritIdentity(const Model& model, Value& heir, const Value& value);

}  // namespace netlathe::adapt
