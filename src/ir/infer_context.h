#pragma once

#include <optional>
#include <span>

#include "ir/node.h"

namespace netlathe {

/// What an operator's shape rule works with. A rule reads the facts of `node().inputs()` and says only what holds
/// in every run that succeeds: Dim::unknown() for a size, no shape for a rank, and nothing at all for a type.
/// The node fits its signature, but its operands may have any rank, sizes and contents.
class InferContext {
 public:
  InferContext() = default;
  InferContext(const InferContext&) = delete;
  InferContext& operator=(const InferContext&) = delete;
  virtual ~InferContext() = default;

  virtual const Node& node() const = 0;
  /// Does nothing for an omitted result.
  virtual void setType(size_t output, Type type) = 0;
  /// After `setType`. Ignored unless the result is a small integer or boolean tensor of static shape.
  /// An element that may not fit the type becomes unknown.
  virtual void setContents(size_t output, Dims contents) = 0;
  /// A size that depends on data, for a rule that knows its bounds or needs it in several places.
  virtual Dim dataSize(Interval bounds) = 0;
  /// The node fails unless `dim` is at least `bound`. This is remembered if the node always runs.
  virtual void requireAtLeast(Dim dim, int64_t bound) = 0;
  /// The same for two sizes that must be equal.
  virtual void requireEqual(Dim a, Dim b) = 0;
  /// Gives a subgraph's inputs these types, and infers everything in it.
  virtual void inferSubgraph(Graph* graph, std::span<const Type> inputs) = 0;

  const Value* input(size_t index) const { return node().input(index); }
  /// Undefined and null for an omitted operand.
  ElementType element(size_t index) const { return input(index) ? input(index)->element() : ElementType::Undefined; }
  const Dims* shape(size_t index) const { return input(index) ? input(index)->shape() : nullptr; }
  const Dims* contents(size_t index) const {
    const Value* value = input(index);
    return value && value->contents ? &*value->contents : nullptr;
  }
  void setTensor(size_t output, ElementType type, std::optional<Dims> sizes = std::nullopt) {
    setType(output, Type::tensor(type, std::move(sizes)));
  }
};

}  // namespace netlathe
