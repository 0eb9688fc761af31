#include "kernels/dispatch.h"

namespace netlathe {

bool& usesWideVectors() {
#ifdef __x86_64__
  static bool isOn = __builtin_cpu_supports("avx2");
#else
  static bool isOn = false;
#endif
  return isOn;
}

}  // namespace netlathe
