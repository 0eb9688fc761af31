#pragma once

#include <vector>

#include "ir/model.h"

namespace netlathe {

/// Bounds on the elements of every integer and boolean value of an inferred ONNX model, however many it has.
class IntegerRanges {
 public:
  explicit IntegerRanges(const Model& model);

  bool fitsInt32(const Value* value) const;
  /// Whether the node gives the same numbers if it computes in i32 what it now computes in i64.
  bool worksInInt32(const Node& node) const;

 private:
  Interval ofResult(const Node& node, const Value& result) const;
  Interval of(const Value* value) const { return ranges_[value->number()]; }

  std::vector<Interval> ranges_;
};

/// Whether the operand is an i64 whose type the node's signature ties to that of its data, unlike an axis or an index.
bool isWideData(const Node& node, size_t index);

}  // namespace netlathe
