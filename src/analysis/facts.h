#pragma once

// How what a shape rule says becomes the facts of a value. Only inference needs it.

#include <cstdint>

#include "ir/model.h"

namespace netlathe {

/// The slots of a value's symbols: one for each axis, one for each element, then those of `dataSize`.
inline constexpr uint32_t kFirstElementSlot = 64;
inline constexpr uint32_t kFirstSharedSlot = 128;

/// Replaces the value's facts. Each size that is unknown or impossible becomes a symbol of the value.
void assignType(Model& model, Value& value, Type type);

/// Does nothing unless the value is a small integer or boolean tensor of static shape, with that many elements.
/// Each element that is unknown, or may not fit the type, becomes a symbol of the value.
void assignContents(Model& model, Value& value, Dims contents);

/// Gives a symbol for each element to a value that could have contents and has none.
void completeContents(Model& model, Value& value);

/// For a broadcasting node that always runs. A mask cut from a table of 1024 positions fits a sequence only if the
/// sequence is no longer, and knowing that makes the sizes of the operands simple again.
void learnFromBroadcast(const Node& node);

/// `dim`, or unknown if one of its symbols describes a value that `graph` cannot see.
Dim visibleFrom(const Model& model, const Graph* graph, Dim dim);
Type visibleFrom(const Model& model, const Graph* graph, Type type);

/// The kinds and element types of a declaration, without its sizes.
Type declaredElements(const Declaration* declaration);

}  // namespace netlathe
