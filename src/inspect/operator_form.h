#pragma once

// What a viewer or an editor needs to know of an operator, beyond what optimizing does.

#include <string>
#include <string_view>

#include "ir/model.h"

namespace netlathe {

/// Its own or, for one of ONNX Runtime's operators, the one that this runtime publishes. Null if there is neither.
const Signature* signatureOf(const Operator& op);

/// The version at which an edit or a rule imports ai.onnx.ml or com.microsoft into this model; 0 for other domains.
int64_t usualOpset(const Model& model, std::string_view domain);

/// The words that an attribute of text may hold, with spaces between them. Empty if it may hold any.
std::string_view choicesOf(const Operator& op, std::string_view attribute);

/// Whether an attribute holds ONNX's number for an element type, as `to` of a Cast does.
bool namesElementType(const Operator& op, std::string_view attribute);

/// As the specification calls it, such as "W". Empty if it has no name.
std::string_view operandName(const Operator& op, size_t index);

/// Its operands, results and attributes as JSON: `OperatorForm` in wasm/src/graph-types.ts. It needs a signature.
std::string describeOperator(const Operator& op);

/// The labels of the operators with a signature that an edit can add to the main graph.
Strings addableOperators(const Model& model);

/// A JSON object that describes each of them, by its label.
std::string describeOperators(const Model& model);

}  // namespace netlathe
