#pragma once

// For a dialect whose files state each value's type: see `Dialect::statesTypes`.

#include "ir/model.h"

namespace netlathe {

/// What the value's declaration says, with the quantization that the value has.
Type statedType(const Value& value);

/// The element type and quantization are those that are stated. Sizes are those that a shape rule found, and the
/// stated ones where it found none.
Type withStatedType(const Value& value, Type inferred);

/// States the type that the value has been inferred to have.
void declareAsInferred(Value& value);

/// Whether a result has no declaration from a file, and none with a rank.
bool lacksStatedTypes(const Model& model);

/// Infers all graphs, and declares the values that lack a type. With `all`, the others get their inferred sizes too.
void stateInferredTypes(Model& model, bool all);

}  // namespace netlathe
