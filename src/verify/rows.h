#pragma once

// For a batch that only the changed model takes: the original runs on its rows.

#include <vector>

#include "verify/input_space.h"
#include "verify/open_model.h"

namespace netlathe {

/// Feeds with `rowsEach` rows, which together hold all of `feed`. The last one is filled up with the first rows.
std::vector<Feed> splitIntoRows(const InputSpace& space, const Feed& feed, int64_t rowsEach);

/// Repeats the rows of a sample, or drops some, if the changed model has fixed the batch at another size.
void fillUpBatch(const InputSpace& space, const InputSlot& input, Array& array);

/// What the changed model must give, from what the original gave for each part. `actual` only tells the batch's axis.
Tensors joinRows(const std::vector<Outputs>& parts, size_t output, const Tensors& actual);

}  // namespace netlathe
