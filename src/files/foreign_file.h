#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace netlathe {

/// What a file that starts with these bytes is, if it is something that people often take for a model, and what to
/// do about it. Otherwise nothing.
std::string_view describeForeignFile(std::span<const uint8_t> head);

}  // namespace netlathe
