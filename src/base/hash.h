#pragma once

#include <cstdint>

namespace netlathe {

inline uint64_t combineHash(uint64_t hash, uint64_t part) {
  hash = (hash ^ (hash >> 29) ^ part) * 0x9e3779b97f4a7c15ULL;
  return (hash ^ (hash >> 32)) + 1;
}

}  // namespace netlathe
