#pragma once

// Slice, Split and Gather seen alike: as ways to take a piece of one axis.

#include <optional>

#include "rewrite/patch.h"

namespace netlathe::onnx {

/// What a Slice from `start` to `end` takes of one axis of `source`. On an axis of known size neither is negative.
/// An end that is known to be the axis's own is `kToTheEnd`. The start never lies after the end.
struct Piece {
  Value* source;
  size_t axis;
  int64_t start;
  int64_t end;
};

/// Of a result of Slice, Split or Gather, in constant time.
std::optional<Piece> pieceOf(const Value* value, const Patch& patch);

/// The source itself if the piece is all of it.
Value* takePiece(Patch& patch, const Piece& piece);

/// Where the parts of a Concat or Split begin along its axis, and then where the last one ends. Null if that is not
/// known. It is computed once in a walk.
const Dims* seamsOf(const Node& node, const Patch& patch);

/// The constant indices of a Gather, if they are few. On an axis of known size they are in range and not negative.
std::optional<Ints> gatheredIndices(const Node& gather);

/// The size of an axis, if it is a number.
std::optional<int64_t> staticSize(const Value* value, size_t axis);

}  // namespace netlathe::onnx
