#pragma once

// A model as plain data for viewers and editors. wasm/src/graph-types.ts has the types of this JSON.

#include <string>

#include "analysis/numbering.h"
#include "rewrite/log.h"

namespace netlathe {

/// Every graph, node and value. Types are inferred unless the model is broken.
std::string describeGraph(const Model& model);

/// What each rule of `log` did, as nodes of `before` and of `model`, which was numbered so and then rewritten.
std::string describeChanges(const Model& model, const Numbering& before, const RewriteLog& log);

/// What `describeWeight` gives, with the first elements.
std::string describeStatistics(const Tensor& tensor);

}  // namespace netlathe
