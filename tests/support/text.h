#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "formats/text/text_form.h"

namespace netlathe {

/// Equal for two models that differ only in names, node order, declarations and header.
std::string canonicalText(const Model& model);
std::string canonicalText(std::string_view text);

/// From a literal of the text form, such as "f32[2] {1, 2}".
TensorRef parseTensor(std::string_view literal);

/// The live value of that name, in any graph. Throws Error if there is none.
Value* valueNamed(const Model& model, std::string_view name);

/// The message of the Error that `action` throws, or "no error".
std::string errorOf(const std::function<void()>& action);

}  // namespace netlathe
