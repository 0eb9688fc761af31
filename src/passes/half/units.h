#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ir/model.h"

namespace netlathe::half {

enum class Precision : uint8_t { Open, Single, Half };

/// Places that read or define f32 values, and can change to f16 only together: those of a node, those of one value
/// that passes through an If, Loop or Scan, or one input or output of the model.
struct Unit {
  /// Null for an input or output of the model.
  Node* node = nullptr;
  std::vector<Use> reads;
  Values defines;
  Precision precision = Precision::Open;
  /// Why it is Single.
  std::string_view reason;

  bool passesValue() const { return node && !node->subgraphs().empty(); }
  void keepSingle(std::string_view why) {
    if (precision != Precision::Open) return;
    precision = Precision::Single;
    reason = why;
  }
};

inline Value* valueOf(const Use& use) { return use.node->input(use.index); }
inline bool isSingle(const Value* value) {
  return value && value->type.isTensor() && value->element() == ElementType::Float32;
}
/// A constant that is large enough for its size to matter.
inline bool isWeight(const Value* value) { return value->constant() && value->tensor->count() > kMaxContents; }

/// It reads quantized weights, and gives floats of the type of their scales.
bool unpacksWeights(const Node& node);

/// Every definition of an f32 value that is no constant, and every read that cares for its type, is in one unit.
class Units {
 public:
  /// Of the inferred main graph and all that is inside it. Units without an f16 form are Single from the start.
  Units(const Model& model, bool withHalfInterface);

  std::vector<Unit> list;
  /// Some node quantizes more than weights.
  bool quantizesActivations = false;

  std::span<const uint32_t> readersOf(const Value* value) const { return readers_[value->number()]; }
  /// Those that read it, and the one that defines it.
  std::vector<uint32_t> around(const Value* value) const;

 private:
  void add(Unit unit);
  void addNode(Node* node);
  void addControlFlow(Node* node);
  void addInterface(const Graph* graph, bool isHalf);

  std::vector<std::vector<uint32_t>> readers_;
  std::vector<uint32_t> definers_;
};

}  // namespace netlathe::half
