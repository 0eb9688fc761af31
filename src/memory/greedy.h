#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "memory/allocator.h"
#include "memory/block.h"
#include "memory/timeline.h"

namespace netlathe {

/// Allocates and frees the blocks as time goes on. Their sizes are aligned.
Offsets placeInTimeOrder(std::span<const Block> blocks, Fit fit);

/// Which blocks are placed first.
enum class Precedence : uint8_t { Largest, LargestArea, Longest };

/// Puts one block after the other in the lowest gap that holds it. Nothing if that is far from linear work.
std::optional<Offsets> placeByPrecedence(const Timeline& line, Precedence precedence);

}  // namespace netlathe
