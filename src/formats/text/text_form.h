#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "ir/model.h"

namespace netlathe {

/// Throws Error with the line and column. The model is neither verified nor inferred.
std::unique_ptr<Model> parseText(std::string_view text);

/// The whole model, weights included, as `parseText` reads it.
std::string printText(const Model& model);

}  // namespace netlathe
