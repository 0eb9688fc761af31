#pragma once

// Models in the formats that spell an outline: .nlg, JSON and text.

#include <memory>

#include "formats/outline/outline.h"

namespace netlathe {

/// Unless the outline is exact, outputs without a type get the inferred one, as a valid ONNX file needs.
std::unique_ptr<Model> completeModel(Outline outline);

/// An outline from which `completeModel` makes the same model again.
Outline outlineForFile(const Model& model);

}  // namespace netlathe
