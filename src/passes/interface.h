#pragma once

// Changes to a model's inputs and outputs. Each is made on request alone, before optimizing.
// A name that the model lacks is an Error that suggests a close one.

#include <string>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// An empty name means the only one.
Value* findInput(const Model& model, const std::string& name);
Value* findOutput(const Model& model, const std::string& name);

/// Declares for the outputs of every graph the sizes that follow from the inputs.
void redeclareOutputs(Model& model);

/// Makes the values named in `outputs` the outputs, cuts the graph at those named in `inputs`, and keeps exactly
/// what the outputs then depend on. An empty list leaves that side as it is. An old input goes if
/// only sizes of it are read that are known without it.
void extractSubgraph(Model& model, const Strings& inputs, const Strings& outputs);

/// Declares the sizes of an input. A size with neither number nor name stays as it is. Fixing a named size fixes it
/// wherever else an input has it. An empty `input` means the only one.
void setInputShape(Model& model, const std::string& input, const std::vector<DeclaredDim>& sizes);

/// Makes an input a constant with these row-major elements; one element fills all of it.
void setInputValue(Model& model, const std::string& input, const std::vector<double>& elements);

/// Protects the nodes with these names, or that produce values with these names.
void keepNodes(Model& model, const Strings& names);

/// How many inputs have a default that `Model::freezeDefaults` would open to folding.
size_t countOverridableDefaults(const Model& model);

}  // namespace netlathe
