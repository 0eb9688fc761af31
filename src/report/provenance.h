#pragma once

#include <vector>

#include "ir/model.h"
#include "report/report.h"
#include "rewrite/log.h"

namespace netlathe {

/// By node id. Take them before any rewrite, as rewrites move names from one value to another.
std::vector<NodeLabel> labelAllNodes(const Model& model);

/// For each node that the rewrites made, the `originals` that it stands for.
std::vector<Origin> traceOrigins(const Model& model, const RewriteLog& log, const std::vector<NodeLabel>& originals);

}  // namespace netlathe
