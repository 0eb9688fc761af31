#pragma once

#include <functional>
#include <vector>

#include "base/json.h"
#include "ir/model.h"

namespace netlathe {

using ApplyEdit = std::function<void(const Json& edit)>;

/// Makes edits, by the ids that the model has now, and leaves it to EditCheck to judge the result. `stated` gains the
/// values whose types they declare. All three must outlive it.
ApplyEdit editorOf(Model& model, const std::vector<PayloadRef>& buffers, Values& stated);

}  // namespace netlathe
