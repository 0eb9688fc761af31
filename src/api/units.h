#pragma once

#include <cstdint>
#include <string>

namespace netlathe {

/// "1,234,567"
std::string formatCount(uint64_t count);
/// "812 B" or "417.7 MiB"
std::string formatBytes(uint64_t bytes);

}  // namespace netlathe
