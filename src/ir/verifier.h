#pragma once

#include <optional>
#include <string>

#include "ir/model.h"

namespace netlathe {

/// The first reason why the model cannot run, in one line: an undefined value, one that is defined twice or read
/// out of scope, a cycle, nesting that is too deep, or a function that calls itself. Unsorted nodes are fine.
std::optional<std::string> findFault(const Model& model);

/// Throws Error with that reason.
void verify(const Model& model);

}  // namespace netlathe
