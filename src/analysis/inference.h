#pragma once

#include "ir/model.h"

namespace netlathe {

/// How often a model is inferred at most, when later nodes prove sizes equal that earlier ones have used.
inline constexpr int kMaxProofRounds = 4;

/// Forgets what was inferred, and infers the main graph and all that is inside it from the declared inputs alone.
/// Sorts each graph's nodes on the way.
void inferModel(Model& model);

/// The first step of each round of `inferModel`: new symbols, and facts for the main graph's inputs alone. Sizes that
/// were proved equal stay so.
void restartInference(Model& model);

/// Infers the results of one node, which may be a draft, and all of its subgraphs, from the facts of its operands.
void inferNode(Model& model, Node* node);

/// "?" and negative numbers name nothing.
bool isSizeName(std::string_view name);

/// Whether all input sizes with the name of `dim` are taken to be equal.
bool namesOneSize(const Model& model, const DeclaredDim& dim);

}  // namespace netlathe
