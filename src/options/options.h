#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "options/assignment.h"

namespace netlathe {

/// The kinds of options, as the types of their values.
namespace option {
using Switch = bool;
/// On unless it is false. Its flag starts with "no-".
using OffSwitch = std::optional<bool>;
using Count = std::optional<uint64_t>;
/// A count that may have a unit, as in "4 KiB".
using Amount = std::optional<uint64_t>;
/// Finite, and 0 or more.
using Number = std::optional<double>;
using Word = std::string;
using Names = Strings;
using Files = Strings;
/// Each is "NAME:ITEMS".
using Assignments = std::vector<Assignment>;
/// Each is "KEY=VALUE".
using Pairs = std::vector<std::pair<std::string, std::string>>;
}  // namespace option

/// What any command, or call of a package, can be asked for.
struct Options {
#define OPTION(kind, name, ...) option::kind name{};
#include "options/options.def"
#undef OPTION
};

/// Reads the options of `command` from a JSON object such as {"skip": ["fold"], "inputShape": {"x": [1, "n"]}}.
/// One that takes a value also takes the command line's text for it. Throws UsageError.
Options parseOptions(std::string_view json, std::string_view command = "optimize");

/// "4096" or "4 KiB". Throws UsageError.
uint64_t parseAmount(std::string_view word);

}  // namespace netlathe
