#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "rewrite/pass.h"

namespace netlathe {

/// What runs, and in which order.
struct Selection {
  std::vector<std::vector<const Pass*>> stages;
  std::unordered_set<const Rule*> rules;
};

/// Named passes run in the order of the first named pipeline, or else of the default one; others follow.
/// Throws UsageError for an unknown name.
Selection selectRules(const PassCatalogue& catalogue, std::string_view dialect, const Strings& passes,
                      const Strings& skip, bool exactOnly);

}  // namespace netlathe
