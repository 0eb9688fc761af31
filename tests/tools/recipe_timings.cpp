// recipe_timings SIDE prints the best seconds of each recipe over a square f32 weight in memory: with the processor's
// widest vectors, then without. It reads as the writer does, in chunks into one buffer. `./dev bench` runs it.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

#include "base/stopwatch.h"
#include "kernels/dispatch.h"
#include "kernels/strides.h"
#include "tensor/compare.h"
#include "tensor/recipe.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace {

double bestSeconds(const std::function<void()>& work) {
  double best = 1e9;
  for (int round = 0; round < 9; ++round) {
    const Stopwatch stopwatch;
    work();
    best = std::min(best, stopwatch.seconds());
  }
  return best;
}

void printTimings(const char* name, const std::function<void()>& work) {
  const double widest = bestSeconds(work);
  const bool wasWide = std::exchange(usesWideVectors(), false);
  std::printf("%s %.9f %.9f\n", name, widest, bestSeconds(work));
  usesWideVectors() = wasWide;
}

void printTimings(const char* name, const TensorRef& tensor) {
  const Payload& payload = *tensor->payload;
  Bytes buffer(kRecipeReadSize);
  printTimings(name, [&] {
    for (uint64_t offset = 0; offset < payload.size(); offset += buffer.size()) {
      payload.read(offset, std::span(buffer).first(std::min<uint64_t>(buffer.size(), payload.size() - offset)));
    }
  });
}

void printAllTimings(int64_t side) {
  std::vector<double> row(static_cast<size_t>(side));
  for (size_t index = 0; index < row.size(); ++index) row[index] = 1 / static_cast<double>(index + 1);
  const Array factors = Array::fromDoubles(ElementType::Float32, {side}, row);
  const TensorRef weight = makeTensor(broadcastArray(factors, {side, side}));
  const TensorRef halves = makeTensor(castTensor(weight, ElementType::Float16)->load());
  printTimings("memcpy", weight);
  printTimings("transpose", transposedTensor(weight, Ints{1, 0}));
  printTimings("scale", scaledTensor(weight, factors));
  printTimings("f32-to-f16", castTensor(weight, ElementType::Float16));
  printTimings("f16-to-f32", castTensor(halves, ElementType::Float32));
  printTimings("hash", [&] { contentHash(*weight); });
}

}  // namespace
}  // namespace netlathe

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  netlathe::printAllTimings(std::atoi(argv[1]));
}
