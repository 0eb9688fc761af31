#pragma once

// What LiteRT's kernels ask of the types and options that a TFLite file states.

#include <string>

#include "ir/model.h"

namespace netlathe {

/// Whether the element type of its result is a choice that the file states, and does not follow from an operand.
bool choosesResultType(const Node& node);

/// The scale and zero point that the kernel fixes for its results, or takes over from an operand. Null if it is free.
std::shared_ptr<const Quantization> demandedQuantization(const Node& node);

/// Adds the options that follow from the node itself, such as the count of its results, or whose default is useless.
void completeOptions(Node& node);

/// As `findMisfit` words it.
std::string findStatedMisfit(const Model& model, const Node& node);

/// A runtime first prepares a model at the sizes that the file stores for its open ones. Why that fails, or nothing.
std::string findMisfitAtStoredSizes(const Model& model);

}  // namespace netlathe
