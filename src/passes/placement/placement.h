#pragma once

// Which nodes a target leaves to the CPU, and why.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model.h"
#include "targets/profile.h"

namespace netlathe {

/// Nothing for a node that the target runs.
using Obstacle = std::optional<std::string>;

/// A runtime computes it while it loads the model, so it is placed nowhere.
bool isLoadedAsConstant(const Node& node, const Profile& profile);

/// By node number, for an inferred model. Values of type i64 are taken to have the type `wide`.
std::vector<Obstacle> placeNodes(const Model& model, const Profile& profile, ElementType wide = ElementType::Int64);

}  // namespace netlathe
