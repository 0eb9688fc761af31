#pragma once

// Lets one function give an operator's sizes both to its shape rule and to its kernel, and lets the kernel of an
// operator that moves data move symbolic contents too.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ir/eval_context.h"
#include "ir/infer_context.h"

namespace netlathe::onnx {

/// A node's operands, as inference knows them or as a kernel holds them.
class Operands {
 public:
  explicit Operands(const Node& node) : node_(&node) {}
  explicit Operands(const EvalContext& context) : node_(&context.node()), context_(&context) {}

  const Node& node() const { return *node_; }
  bool has(size_t index) const { return node_->input(index) != nullptr; }
  /// Nothing while the rank is unknown.
  std::optional<Dims> shape(size_t index) const;
  /// The elements of an integer operand, each of which may be unknown; nothing while their number is.
  std::optional<Dims> entries(size_t index) const;
  /// The element of an integer operand that has exactly one, and otherwise unknown.
  Dim entry(size_t index) const;
  /// Integers that moved from the attribute `name` to operand `index`. Empty if absent.
  std::optional<Dims> argument(std::string_view name, size_t index) const;
  std::optional<Ints> numbers(std::string_view name, size_t index) const;

 private:
  const Node* node_;
  const EvalContext* context_ = nullptr;
};

/// The sizes of result 0; nothing if its rank is unknown, or the operands are invalid.
using SizeRule = std::optional<Dims> (*)(const Operands&);
inline std::optional<Dims> sizesOfFirstOperand(const Operands& operands) { return operands.shape(0); }

/// The sizes as numbers, once the evaluator has allowed a result that large. Declines if they are not valid.
Ints reserveSizes(EvalContext& context, const std::optional<Dims>& sizes);

/// The attribute "axis" as an index below `rank`. Declines if it is out of range.
size_t requireAxis(const Node& node, int64_t fallback, size_t rank);

/// Each as an index below `rank`; nothing if one is out of range or repeated.
std::optional<std::vector<size_t>> distinctAxes(std::span<const int64_t> axes, size_t rank);

/// Whether `lengths` are sizes that add up to `size`.
bool dividesInto(int64_t size, const Dims& lengths);

/// Operands whose elements an operator copies, a bit for each. The last bit stands for all later operands too.
using DataOperands = uint8_t;
inline constexpr DataOperands kFirstOperand = 0b1;
inline constexpr DataOperands kFirstAndThirdOperands = 0b101;
inline constexpr DataOperands kAllOperands = 0xFF;

/// After the types are set: gives the results the contents that the node's kernel moves there from `data`.
void moveContents(InferContext& context, DataOperands data);

/// The whole shape rule of an operator whose one result holds copies from `kData`, in the type of operand 0.
template <SizeRule kSizes, DataOperands kData = kFirstOperand>
void inferMoved(InferContext& context) {
  context.setTensor(0, context.element(0), kSizes(Operands(context.node())));
  moveContents(context, kData);
}

}  // namespace netlathe::onnx
