#pragma once

#include "ir/model.h"

namespace netlathe {

/// Forgets what was inferred, and infers the main graph and all that is inside it from the declared inputs alone.
/// Sorts each graph's nodes on the way.
void inferModel(Model& model);

/// The first step of `inferModel`: new symbols, and facts for the main graph's inputs alone.
void restartInference(Model& model);

/// Infers the results of one node, which may be a draft, and all of its subgraphs, from the facts of its operands.
void inferNode(Model& model, Node* node);

/// Whether all input sizes with the name of `dim` are equal. "?" and negative numbers name nothing.
bool namesOneSize(const Model& model, const DeclaredDim& dim);

}  // namespace netlathe
