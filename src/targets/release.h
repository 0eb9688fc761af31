#pragma once

#include <cstdint>

#include "targets/profile.h"

namespace netlathe {

/// ONNX Runtime 1.23 is the first release to load this IR version. A result for it declares that version, so that an
/// older release refuses the forms which it would misread.
inline constexpr int64_t kRecentIrVersion = 11;

inline bool isForRecentRuntime(const Profile& target) {
  constexpr int kFirstRecentRelease = 23;
  return target.oldestRelease >= kFirstRecentRelease;
}

}  // namespace netlathe
