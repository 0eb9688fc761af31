#pragma once

#include <cstdint>
#include <string>

namespace netlathe {

/// "1,234,567"
std::string formatCount(uint64_t count);
/// "812 B" or "417.7 MiB"
std::string formatBytes(uint64_t bytes);
/// `part / whole`, where a whole of 0 counts as 1.
double shareOf(uint64_t part, uint64_t whole);

}  // namespace netlathe
