#pragma once

#include <optional>

#include "ir/node.h"

namespace netlathe {

/// Whether a node in a function's body takes an attribute from the function's caller.
bool refersToCaller(const Node& node);

/// The attributes that `node` has during `call`: each reference takes the call's value or the function's default,
/// and is dropped if there is neither. Nothing if one leads to a further reference, or to a graph of the caller.
std::optional<Attributes> attributesDuringCall(const Node& node, const Node& call);

}  // namespace netlathe
