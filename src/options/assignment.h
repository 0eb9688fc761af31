#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/attribute.h"
#include "ir/declaration.h"

namespace netlathe {

/// The sizes or the elements that the user gives an input. An empty name means the only input.
struct Assignment {
  std::string name;
  Strings items;
};

/// Reads "x:1,3,224,224", "x:1x3x224x224", "input:0:1,3", "1,3" and "x:1,3 y:2", and the spellings of other tools:
/// see docs/command-line.md.
std::vector<Assignment> parseAssignments(std::string_view text);

/// A number fixes a size, a name names it, and "?", "-1" or "None" leaves it as it is. Anything else is a UsageError.
std::vector<DeclaredDim> sizesOf(const Assignment& assignment);

/// Numbers, "true" and "false". Anything else is a UsageError.
std::vector<double> elementsOf(const Assignment& assignment);

/// Without spaces and line endings at either end.
std::string_view trimmed(std::string_view text);

/// The non-empty pieces between any of `separators`, trimmed.
Strings splitAt(std::string_view text, std::string_view separators);

}  // namespace netlathe
