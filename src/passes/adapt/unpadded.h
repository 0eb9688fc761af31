#pragma once

#include <string_view>

#include "ir/model.h"

namespace netlathe {

inline constexpr std::string_view kAttentionMask = "attention_mask";

/// Puts ones in the place of that input's elements. It stays an input, for its sizes. Sizes of one name are then taken
/// to be equal, so that the mask of the first layer's cache is that of all.
void assumeNoPadding(Model& model);

}  // namespace netlathe
