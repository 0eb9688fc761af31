#pragma once

// Rotary embedding, however an exporter spelled it.

#include <optional>

#include "rewrite/patch.h"

namespace netlathe::onnx {

/// `count` positions of the last axis of `source`.
struct Strip {
  Value* source;
  int64_t start;
  int64_t step;
  int64_t count;

  friend bool operator==(const Strip&, const Strip&) = default;
};
/// Through Slices and Splits. Nothing if the last size of `value` is not known.
std::optional<Strip> stripOf(Value* value, const Patch& patch);
/// Of a strip whose step is 1.
Value* takeStrip(Patch& patch, const Strip& strip);

/// Pairs of elements of `x` are turned by the angles whose cosines and sines the tables hold.
struct Rotation {
  Value* x;
  /// A pair is two neighbours, and not one element of each half.
  bool isInterleaved;
  /// With one element for each pair. They are broadcast against `x`.
  Value* cos;
  Value* sin;
};
/// Of the rotation whose last node is `node`. The patch gets the nodes that cut `x` and the tables out.
std::optional<Rotation> matchRotation(const Node& node, Patch& patch);

/// The constant that negates the first `negated` of `width` elements.
Array rotationSigns(ElementType type, int64_t negated, int64_t width);

/// Whether the graph is proved to give both elements of each pair the same entry of `table`.
bool repeatsInPairs(const Value* table, bool isInterleaved, const Patch& patch);

}  // namespace netlathe::onnx
