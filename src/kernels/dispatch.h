#pragma once

// Picks a loop's vector instructions at run time. The loop is plain C++ that is compiled once for each instruction
// set, so every variant gives the same bits. ARM and WebAssembly have only the one that the whole build assumes.

namespace netlathe {

/// Whether loops use AVX2. It starts as what the processor has; tests clear it to reach the other variant.
bool& usesWideVectors();

#ifdef __x86_64__
template <auto kLoop, typename... Arguments>
[[gnu::target("avx2"), gnu::flatten]] auto withWideVectors(Arguments... arguments) {
  return kLoop(arguments...);
}
#endif

template <auto kLoop, typename... Arguments>
auto vectorized(Arguments... arguments) {
#ifdef __x86_64__
  if (usesWideVectors()) return withWideVectors<kLoop>(arguments...);
#endif
  return kLoop(arguments...);
}

}  // namespace netlathe
