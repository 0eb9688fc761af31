#pragma once

// What the operators that hold graphs or sequences share.

#include <span>
#include <string_view>
#include <vector>

#include "ir/eval_context.h"
#include "ir/graph.h"

namespace netlathe::onnx {

/// Whether a node in one of its subgraphs is opaque, random or stateful.
bool subgraphsHaveEffects(const Node& node);

/// Unknown for an omitted or missing value.
Type typeAt(std::span<Value* const> values, size_t index);

/// Runs the graph in the attribute `name`. Declines unless it gives `outputCount` values.
std::vector<Datum> runBody(EvalContext& context, std::string_view name, std::vector<Datum> inputs, size_t outputCount);

/// Declines unless it is a tensor.
const Array& requireTensor(const Datum& datum);

/// Joins one or more tensors along `axis`, which is a new one if `stack` is set. Declines if they do not fit.
Array joinTensors(EvalContext& context, std::span<const Datum> tensors, int64_t axis, bool stack);

/// One position of an axis, without that axis.
Array unstackedAt(const Array& array, size_t axis, int64_t position);

}  // namespace netlathe::onnx
