#pragma once

// What the graph tells about the inputs that it is made for. Constant nodes have been made constants.

#include <optional>
#include <span>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// The rows of the smallest table that the value indexes.
std::optional<int64_t> indexLimitOf(const Value& value);

/// For an input of one element: both values of a flag, or values on each side of the constants that it is compared
/// with. The first is the likeliest to be accepted.
std::vector<double> tellingValuesOf(const Value& input, ElementType type);

/// The constants of the comparisons that lead to these conditions, the nearest first.
std::vector<double> constantsBehind(std::span<const Value* const> conditions);

/// For each value by its number: whether it may change with the elements of the graph's inputs, or by chance.
std::vector<bool> findVaryingValues(const Model& model, const Graph& graph);

}  // namespace netlathe
