#pragma once

#include "ir/model.h"

namespace netlathe {

/// A name for a cut, without the type that may follow it, as in "features:float32".
std::string nameInCut(const Model& model, const std::string& word);

/// `extractSubgraph` for names that may have types, and may lie in the branch of an If whose condition is known.
void cutGraph(Model& model, const Strings& inputs, const Strings& outputs);

}  // namespace netlathe
