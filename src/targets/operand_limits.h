#pragma once

#include <optional>
#include <string>

#include "ir/node.h"
#include "targets/profile.h"

namespace netlathe {

/// Why the target cannot take the node's operands, by their rank or because they are not constants.
std::optional<std::string> operandObstacle(const Node& node, const Profile& profile);

/// A TFLite delegate that demands constant weights widens and densifies them when it loads them.
bool unpacksWeight(const Node* node);

/// A Squeeze that names no axes, and so drops whichever have size 1 when it runs.
bool squeezesBySize(const Node& node);

}  // namespace netlathe
