#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/source.h"

namespace netlathe {

struct ZipEntry {
  std::string name;
  Bytes contents;
};

/// The stored and deflated entries of an archive. Throws Error if it is damaged, or holds over `mostBytes` unpacked.
std::vector<ZipEntry> readZip(std::span<const uint8_t> archive, uint64_t mostBytes);

/// The `length` bytes at `offset`, and the little-endian number in them. Both throw Error beyond the end.
std::span<const uint8_t> bytesAt(std::span<const uint8_t> bytes, uint64_t offset, uint64_t length);
uint64_t numberAt(std::span<const uint8_t> bytes, uint64_t offset, size_t length);

}  // namespace netlathe
