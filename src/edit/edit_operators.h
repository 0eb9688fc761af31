#pragma once

// The operators that edits and rules name, and the imports of their domains.

#include <string>

#include "ir/model.h"

namespace netlathe {

/// From a label such as "Conv" or "com.microsoft.Gelu", for a node of `graph`. It may be unknown.
const Operator* findLabelledOperator(const Model& model, const std::string& label, const Graph* graph);

/// What a node with this label needs. Version 0 says that there is nothing to import, or no version to be guessed.
Opset opsetOfLabel(const Model& model, const std::string& label);

/// Adds the import for the nodes of `graph`, unless it is there or its version is 0.
void importOpsetFor(Model& model, const Graph* graph, const Opset& opset);

/// Why no new node of `graph` can have this operator. Empty if one can.
std::string findOperatorFault(const Model& model, const Operator& op, const Graph* graph);

}  // namespace netlathe
