#include "kernels/elementwise.h"

#include <algorithm>
#include <array>
#include <span>
#include <type_traits>

#include "base/error.h"
#include "kernels/cast.h"
#include "kernels/strides.h"

namespace netlathe {
namespace {

/// So many elements are widened at a time.
constexpr size_t kWideChunk = 256;

template <typename Wide>
void widen(const Array& array, size_t start, std::span<Wide> values) {
  const auto bytes = array.bytes().subspan(start * array.itemSize());
  if constexpr (std::is_same_v<Wide, double>) {
    loadDoubles(array.type(), bytes, values);
  } else {
    loadInts(array.type(), bytes, values);
  }
}

/// Fills a new array chunk by chunk, with `compute(start, values)`.
template <typename Wide, typename Compute>
Array generateInChunks(ElementType type, const Ints& dims, Compute compute) {
  Array result(type, dims);
  std::array<Wide, kWideChunk> chunk{};
  for (size_t start = 0; start < result.count(); start += kWideChunk) {
    const std::span<Wide> values(chunk.data(), std::min(kWideChunk, result.count() - start));
    compute(start, values);
    const auto bytes = result.bytes().subspan(start * result.itemSize());
    if constexpr (std::is_same_v<Wide, double>) {
      storeDoubles(type, values, bytes);
    } else {
      storeInts(type, values, bytes);
    }
  }
  return result;
}

template <typename Wide>
Array mapWidened(const Array& x, ElementType type, const std::function<Wide(Wide)>& function) {
  return generateInChunks<Wide>(type, x.dims(), [&](size_t start, std::span<Wide> values) {
    widen(x, start, values);
    for (Wide& value : values) value = function(value);
  });
}

template <typename Wide>
Array zipWidened(const Array& a, const Array& b, ElementType type, const std::function<Wide(Wide, Wide)>& function) {
  const std::optional<Ints> dims = broadcastDims(a.dims(), b.dims());
  if (!dims) fail("the shapes [", join(a.dims()), "] and [", join(b.dims()), "] do not broadcast");
  if (a.dims() != *dims) return zipWidened(broadcastArray(a, *dims), b, type, function);
  if (b.dims() != *dims) return zipWidened(a, broadcastArray(b, *dims), type, function);
  std::array<Wide, kWideChunk> others{};
  return generateInChunks<Wide>(type, *dims, [&](size_t start, std::span<Wide> values) {
    widen(a, start, values);
    widen(b, start, std::span<Wide>(others.data(), values.size()));
    for (size_t index = 0; index < values.size(); ++index) values[index] = function(values[index], others[index]);
  });
}

}  // namespace

Array mapDoubles(const Array& x, ElementType type, const std::function<double(double)>& function) {
  return mapWidened(x, type, function);
}

Array mapInts(const Array& x, ElementType type, const std::function<int64_t(int64_t)>& function) {
  return mapWidened(x, type, function);
}

Array zipDoubles(const Array& a, const Array& b, ElementType type,
                 const std::function<double(double, double)>& function) {
  return zipWidened(a, b, type, function);
}

Array zipInts(const Array& a, const Array& b, ElementType type,
              const std::function<int64_t(int64_t, int64_t)>& function) {
  return zipWidened(a, b, type, function);
}

}  // namespace netlathe
