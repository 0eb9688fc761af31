#pragma once

#include <vector>

#include "ir/model.h"

namespace netlathe {

/// What about one input of the main graph may decide the shape of some node's result.
struct ShapeInput {
  const Value* input = nullptr;
  /// Those of its sizes that are not numbers.
  bool sizesDecide = false;
  /// Its elements. Fixing the sizes of all inputs then does not fix every shape.
  bool valuesDecide = false;
};

/// One entry for each input, in order. The model has been inferred. Where inference cannot tell, an input may decide.
std::vector<ShapeInput> findShapeInputs(const Model& model);

}  // namespace netlathe
