#include "tensor/weight_matrix.h"

#include <algorithm>
#include <array>

#include "kernels/block_copy.h"
#include "kernels/rounding_loops.h"
#include "tensor/recipe.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace {

/// In the order in which the tensor holds them.
Bytes floatsOfStripe(const WeightMatrix& matrix, const Stripe& stripe) {
  const auto cut = [](const TensorRef& tensor, size_t axis, size_t first, size_t count) {
    return slicedTensor(tensor, axis, static_cast<int64_t>(first), static_cast<int64_t>(first + count));
  };
  const size_t rowAxis = matrix.isTransposed ? 1 : 0;
  TensorRef part =
      cut(cut(matrix.tensor, rowAxis, stripe.firstRow, stripe.rows), 1 - rowAxis, stripe.firstColumn, stripe.columns);
  if (part->type != ElementType::Float32) part = castTensor(part, ElementType::Float32);
  Bytes floats(stripe.rows * stripe.columns * sizeof(float));
  part->payload->read(0, floats);
  return floats;
}

}  // namespace

std::vector<Stripe> stripesOf(const WeightMatrix& matrix, bool betweenRows, size_t granule) {
  // A stripe across the tensor's own rows takes a read for each of those, or else a pass over all of it.
  constexpr size_t kAlong = size_t{1} << 18;
  constexpr size_t kAcross = size_t{1} << 21;
  constexpr size_t kAcrossInOnePass = size_t{1} << 24;
  const bool isAcross = betweenRows == matrix.isTransposed;
  size_t weights = isAcross ? kAcross : kAlong;
  if (Recipe::prefersLargeReads(*matrix.tensor->payload)) weights = isAcross ? kAcrossInOnePass : kAcross;
  const size_t lines = betweenRows ? matrix.rows() : matrix.columns();
  const size_t length = betweenRows ? matrix.columns() : matrix.rows();
  const size_t unit = betweenRows ? kLanes : granule;
  const size_t step = std::max<size_t>(1, weights / length / unit) * unit;
  std::vector<Stripe> stripes;
  for (size_t first = 0; first < lines; first += step) {
    const size_t count = std::min(step, lines - first);
    stripes.push_back(betweenRows ? Stripe{first, count, 0, length} : Stripe{0, length, first, count});
  }
  return stripes;
}

void visitPanels(const WeightMatrix& matrix, const Stripe& stripe, std::span<const float> columnFactors, size_t width,
                 const PanelVisitor& visit) {
  const Bytes floats = floatsOfStripe(matrix, stripe);
  const size_t rowStep = (matrix.isTransposed ? 1 : stripe.columns) * sizeof(float);
  const size_t columnStep = (matrix.isTransposed ? stripe.rows : 1) * sizeof(float);
  std::vector<float> panel(width * kLanes);
  for (size_t first = 0; first < stripe.rows; first += kLanes) {
    const size_t rows = std::min(kLanes, stripe.rows - first);
    std::ranges::fill(std::span(panel).subspan(rows < kLanes ? 0 : stripe.columns * kLanes), 0.F);
    const std::array<CopyAxis, 2> axes{
        {{stripe.columns, columnStep, kLanes * sizeof(float)}, {rows, rowStep, sizeof(float)}}};
    copyBlock(axes, sizeof(float), &floats[first * rowStep], reinterpret_cast<uint8_t*>(panel.data()));
    if (!columnFactors.empty()) scaleColumns(panel, columnFactors.subspan(stripe.firstColumn, stripe.columns));
    visit(panel, first, rows);
  }
}

MatrixSurvey surveyMatrix(const WeightMatrix& matrix, std::span<const float> columnFactors, size_t pairDistance) {
  MatrixSurvey survey{std::vector<float>(matrix.rows()), std::vector<float>(matrix.columns())};
  for (const Stripe& stripe : stripesOf(matrix, !matrix.isTransposed, 2 * std::max<size_t>(pairDistance, 1))) {
    visitPanels(matrix, stripe, columnFactors, stripe.columns, [&](std::span<float> panel, size_t first, size_t rows) {
      measurePanel(panel, pairDistance, std::span(survey.columnSquares).subspan(stripe.firstColumn),
                   std::span(survey.rowPeaks).subspan(stripe.firstRow + first, rows));
    });
  }
  return survey;
}

}  // namespace netlathe
