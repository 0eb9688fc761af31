#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// One applied rewrite. Its nodes stay readable through `Model::node` after they are erased.
struct Rewrite {
  std::string_view rule;
  std::vector<NodeId> removed;
  std::vector<NodeId> added;
};

struct PassRecord {
  std::string_view name;
  double seconds = 0;
  uint64_t rewrites = 0;
};

/// What `checkRewrites` found. A rewrite that fails its check is an Error that names the rule.
struct CheckRecord {
  uint64_t checked = 0;
  std::map<std::string, uint64_t> uncheckedByReason;
};

struct RewriteLog {
  std::vector<Rewrite> rewrites;
  /// One for each pass, over all of its runs.
  std::vector<PassRecord> passes;
  CheckRecord checks;
};

/// Runs `work`, which changes the model without patches, and logs the nodes that it removed and added as one rewrite.
void logChanges(const Model& model, std::string_view rule, RewriteLog& log, const std::function<void()>& work);

/// The nodes of the file that `node` was made from, ascending; `node` itself if it is one of them.
std::vector<NodeId> originalNodes(const Model& model, const Node& node);

}  // namespace netlathe
