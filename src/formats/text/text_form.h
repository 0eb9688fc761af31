#pragma once

// The text form: see docs/formats.md.

#include <memory>
#include <string>
#include <string_view>

#include "formats/outline/outline.h"
#include "tensor/output_plan.h"

namespace netlathe {

/// Throws Error with the line and column. The model is neither verified nor inferred.
std::unique_ptr<Model> parseText(std::string_view text);

struct PrintOptions {
  /// For comparing graphs up to naming: values other than the model's inputs are numbered, nodes come in
  /// depth-first order from the outputs, constants are inline, attributes are sorted, and there are no
  /// declarations, node names or header. Unused nodes and constants still show.
  bool canonical = false;
};

/// The whole model, weights included, as `parseText` reads it.
std::string printText(const Model& model, const PrintOptions& options = {});

/// From the first bytes of a file.
bool looksLikeText(std::string_view start);
/// Large weights stay in the file.
Outline readText(const SourceRef& source);
OutputPlan writeText(const Outline& outline);

}  // namespace netlathe
