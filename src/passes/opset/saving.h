#pragma once

#include <cstdint>
#include <optional>

#include "ir/model.h"

namespace netlathe {

struct OpsetSaving {
  /// The lowest that has all of `operators`.
  int64_t opset = 0;
  uint64_t nodes = 0;
  Strings operators;
};

/// What the fusions of newer opsets would take out of an optimized model, by a trial of those rules alone on a copy.
/// Nothing if there is no gain, or if the model is so large that the trial would be felt.
std::optional<OpsetSaving> findOpsetSaving(const Model& model, const Strings& skip);

}  // namespace netlathe
