#pragma once

// Types that say less, for a value that has one of several.

#include "ir/type.h"

namespace netlathe {

/// The kinds and element types alone.
Type withoutSizes(Type type);

/// Makes `type` describe the values of `other` too; sizes that may differ become unknown. True if it changed.
/// The two are taken to have one element type, as branches and the elements of a sequence must.
bool widenType(Type& type, const Type& other);

}  // namespace netlathe
