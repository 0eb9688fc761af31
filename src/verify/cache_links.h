#pragma once

#include <string>
#include <utility>
#include <vector>

#include "verify/input_space.h"
#include "verify/open_model.h"

namespace netlathe {

/// The inputs of a decoder's cache, each with the place of the output that is its next value.
using CacheLinks = std::vector<std::pair<std::string, size_t>>;

/// By their names, or else by their order.
CacheLinks findCacheLinks(const InputSpace& space, const Strings& outputs);

/// An empty output leaves the input as it was in `last`: so a merged decoder says that its encoder's part stays.
void feedBack(Feed& feed, const CacheLinks& links, const Outputs& outputs, const Feed& last);

}  // namespace netlathe
