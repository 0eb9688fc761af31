#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "rewrite/pass.h"

namespace netlathe {

/// Passes whose rules share one walk: those that wait, or the others.
struct Stage {
  std::vector<const Pass*> passes;
  bool waits = false;
};

/// What runs, and in which order.
struct Selection {
  std::vector<Stage> stages;
  std::unordered_set<const Rule*> rules;
};

/// Named passes run in the order of the first named pipeline, or else of the default one; others follow.
/// Throws UsageError for an unknown name.
Selection selectRules(const PassCatalogue& catalogue, std::string_view dialect, const Strings& passes,
                      const Strings& skip, bool exactOnly);

}  // namespace netlathe
