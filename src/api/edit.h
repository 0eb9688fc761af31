#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// A copy of `model` after a JSON array of edits, which docs/editors.md describes. Their tensors refer to `buffers`.
/// Only the result of all of them must be sound: if it is not, the Error says why.
std::unique_ptr<Model> editModel(const Model& model, std::string_view edits, const std::vector<PayloadRef>& buffers);

/// The weight of the value that a JSON id or name refers to. Throws Error if it has none.
TensorRef findWeight(const Model& model, std::string_view reference);

}  // namespace netlathe
