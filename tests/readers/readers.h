#pragma once

#include <span>
#include <string_view>

#include "io/source.h"

namespace netlathe {

/// Something that takes bytes from a user. Whatever they are, it returns or throws Error.
struct FuzzedReader {
  std::string_view name;
  void (*read)(const Bytes& input);
};

std::span<const FuzzedReader> fuzzedReaders();

}  // namespace netlathe
