#include "analysis/weights.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "base/error.h"
#include "base/json.h"
#include "ir/node.h"
#include "ops/onnx/accessors.h"

namespace netlathe {
namespace {

constexpr size_t kHistogramBins = 32;
/// A multiple of 8, so that each piece starts at a whole byte.
constexpr int64_t kWeightPiece = 1 << 18;

void forEachWeightPiece(const Tensor& tensor, const std::function<void(const std::vector<double>&)>& visit) {
  for (int64_t first = 0; first < tensor.count(); first += kWeightPiece) {
    const int64_t count = std::min(kWeightPiece, tensor.count() - first);
    Bytes packed(static_cast<size_t>(packedBytes(tensor.type, count)));
    tensor.payload->read(packedBytes(tensor.type, first), packed);
    visit(makeTensor(tensor.type, {count}, ownedPayload(std::move(packed)))->load().toDoubles());
  }
}

}  // namespace

TensorRef weightOf(const Value& value) {
  const Node* constant = value.producedBy("Constant");
  return constant ? onnx::constantValue(*constant) : value.tensor;
}

bool holdsNumbers(const Tensor& tensor) {
  return tensor.isLoadable() && (isFloat(tensor.type) || isInteger(tensor.type) || tensor.type == ElementType::Bool);
}

std::string describeWeight(const Tensor& tensor) {
  if (!holdsNumbers(tensor)) fail("only a dense tensor of real numbers has statistics");
  int64_t finite = 0;
  int64_t zeros = 0;
  double sum = 0;
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  forEachWeightPiece(tensor, [&](const std::vector<double>& elements) {
    for (const double element : elements) {
      if (!std::isfinite(element)) continue;
      ++finite;
      zeros += int64_t{element == 0};
      sum += element;
      least = std::min(least, element);
      most = std::max(most, element);
    }
  });
  Json json;
  json["count"] = tensor.count();
  json["zeros"] = zeros;
  json["nonFinite"] = tensor.count() - finite;
  if (finite == 0) return dumpJson(json);

  const double mean = sum / static_cast<double>(finite);
  // Halves keep the range finite.
  const double halfRange = most / 2 - least / 2;
  double squares = 0;
  std::vector<uint64_t> bins(kHistogramBins);
  forEachWeightPiece(tensor, [&](const std::vector<double>& elements) {
    for (const double element : elements) {
      if (!std::isfinite(element)) continue;
      squares += (element - mean) * (element - mean);
      const double share = halfRange > 0 ? (element / 2 - least / 2) / halfRange : 0;
      ++bins[std::min(kHistogramBins - 1, static_cast<size_t>(share * kHistogramBins))];
    }
  });
  Json& spread = json["finite"];
  spread["min"] = least;
  spread["max"] = most;
  spread["mean"] = mean;
  spread["deviation"] = std::sqrt(squares / static_cast<double>(finite));
  spread["histogram"] = bins;
  return dumpJson(json);
}

}  // namespace netlathe
