#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "targets/profile.h"

namespace netlathe {

/// What the user allows rewrites to do.
struct RewriteSettings {
  /// Only rules that change neither rounding nor the order of a sum.
  bool exact = false;
  bool foldDequantize = false;
  /// Evaluates both sides of each rewrite.
  bool checkRewrites = false;
  bool validateEachPass = false;
  std::optional<uint64_t> stopAfter;
  /// Reading the clock for each node is a noticeable part of a run. Without it, the log has no times of rules.
  bool timesRules = true;
  const Profile* target = &portableProfile();
  /// The input whose last size the user promises to be a decoder's number of positions so far. Empty for none.
  std::string_view positionCounter;
  /// The rules that apply even if they make what the target cannot run.
  Strings insisted;
};

}  // namespace netlathe
