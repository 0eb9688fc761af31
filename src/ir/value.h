#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/small_list.h"
#include "ir/declaration.h"
#include "ir/type.h"
#include "tensor/tensor.h"

namespace netlathe {

class Graph;
class Model;
class Node;

enum class ValueId : uint32_t {};

enum class ValueKind : uint8_t {
  Input,
  Constant,
  Result,
  /// Read but defined nowhere. Only a broken file has one.
  Undefined,
};

/// Graph outputs and reads from a subgraph are uses like any other.
struct Use {
  Node* node;
  uint32_t index;
};

/// Inference follows the elements of integer and boolean tensors up to this many.
inline constexpr int64_t kMaxContents = 64;

class Value {
 public:
  ValueId id() const { return id_; }
  uint32_t number() const { return static_cast<uint32_t>(id_); }
  ValueKind kind() const { return kind_; }
  bool isAlive() const { return graph_ != nullptr; }
  Graph* graph() const { return graph_; }
  /// Null unless it is a Result.
  Node* producer() const { return producer_; }
  /// The producer, if it is that standard operator and may be rewritten.
  Node* producedBy(std::string_view op) const;
  uint32_t resultIndex() const { return resultIndex_; }

  /// In no meaningful order.
  std::span<const Use> uses() const { return uses_; }
  bool isUsed() const { return !uses_.empty(); }
  bool hasOneUse() const { return uses_.size() == 1; }
  /// Whether its own graph returns it. It then keeps its name.
  bool isOutput() const { return returns_ > 0; }

  /// Null unless it is a Constant that can be loaded. The default of an Input is no constant.
  const Tensor* constant() const {
    return kind_ == ValueKind::Constant && tensor->isLoadable() ? tensor.get() : nullptr;
  }
  /// The elements of an integer constant, or contents that are all numbers.
  std::optional<Ints> ints() const;
  /// The element of a real constant that has exactly one.
  std::optional<double> scalar() const;

  ElementType element() const { return type.element; }
  /// Null while the rank is unknown.
  const Dims* shape() const { return type.shape ? &*type.shape : nullptr; }
  std::optional<size_t> rank() const { return type.rank(); }

  /// A label: it may be empty or repeated until `assignNames` runs.
  std::string name;
  /// Of a Constant, or the default of an Input.
  TensorRef tensor;
  /// Of an Input, or of any value if the dialect states types. Otherwise its Graph declares it.
  std::shared_ptr<const Declaration> declaration;

  /// Proved by inference; a Constant has both from the start. Sizes and contents are never Dim::unknown().
  Type type;
  /// The row-major elements of a small integer or boolean tensor of static shape.
  std::optional<Dims> contents;

 private:
  friend class Model;

  ValueId id_{};
  ValueKind kind_ = ValueKind::Undefined;
  uint32_t resultIndex_ = 0;
  uint32_t returns_ = 0;
  Graph* graph_ = nullptr;
  Node* producer_ = nullptr;
  SmallList<Use, 1> uses_;
};

using Values = std::vector<Value*>;

}  // namespace netlathe
