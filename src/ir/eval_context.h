#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "ir/node.h"
#include "kernels/array.h"

namespace netlathe {

/// A value at run time.
struct Datum {
  TypeKind kind = TypeKind::Unknown;
  /// Of a tensor.
  std::shared_ptr<const Array> array;
  /// The elements of a sequence; none or one for an optional.
  std::vector<Datum> items;

  static Datum tensor(Array array) { return {TypeKind::Tensor, std::make_shared<const Array>(std::move(array))}; }
};

/// The evaluator has no answer: the case is unsupported, the operands are invalid, or the result is undefined.
class Declined : public Error {
 public:
  using Error::Error;
};

template <typename... Parts>
[[noreturn]] void decline(const Parts&... reason) {
  throwJoined<Declined>({TextPart(reason)...});
}

/// What an operator's kernel works with. The node fits its signature, but a kernel checks every size, axis and
/// index before it uses it. It declines where runtimes may disagree, as on integer division by zero.
class EvalContext {
 public:
  EvalContext() = default;
  EvalContext(const EvalContext&) = delete;
  EvalContext& operator=(const EvalContext&) = delete;
  virtual ~EvalContext() = default;

  virtual const Node& node() const = 0;
  /// Null for an omitted operand.
  virtual const Datum* datum(size_t index) const = 0;
  /// Does nothing for an omitted result.
  virtual void setDatum(size_t output, Datum datum) = 0;
  /// Declines if a result of these sizes is more than the caller allows. Call it before allocating one
  /// that may be larger than the operands.
  virtual void reserve(std::span<const int64_t> dims) = 0;
  /// Declines if that many more multiply-adds are more than the caller allows.
  virtual void spend(uint64_t steps) = 0;
  virtual std::vector<Datum> runSubgraph(const Graph* graph, std::vector<Datum> inputs) = 0;

  /// Null for an omitted operand.
  const Array* optionalInput(size_t index) const { return datum(index) ? &input(index) : nullptr; }
  const Array& input(size_t index) const {
    const Datum* found = datum(index);
    if (!found || !found->array) decline("operand ", index, " is not a tensor");
    return *found->array;
  }
  void setOutput(size_t output, Array array) { setDatum(output, Datum::tensor(std::move(array))); }
};

}  // namespace netlathe
