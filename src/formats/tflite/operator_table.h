#pragma once

// Between a node and its Operator and OperatorCode tables.

#include <string>
#include <tuple>

#include "ir/model.h"
#include "ops/tflite/record.h"

namespace netlathe::tflite {

/// The domain, type and overload of an operator.
using OperatorName = std::tuple<std::string, std::string, std::string>;

OperatorName nameOfCode(const Record& code);
Record codeOfOperator(const Operator& op);

/// Removes the builtin and custom options from the table.
Attributes takeOptions(Record& table, const Operator& op);
/// Without its code and its tensors.
Record tableOfNode(const Node& node);

}  // namespace netlathe::tflite
