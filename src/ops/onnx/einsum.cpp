#include "ops/onnx/einsum.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "kernels/linear_algebra.h"
#include "kernels/strides.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

constexpr std::string_view kEllipsis = "...";

bool isUpperLabel(int64_t label) { return label >= 'A' && label <= 'Z'; }
bool isLowerLabel(int64_t label) { return label >= 'a' && label <= 'z'; }

std::optional<Ints> einsumLabels(std::string_view term, int64_t ellipsisRank) {
  Ints labels;
  const size_t ellipsis = term.find(kEllipsis);
  for (size_t index = 0; index < term.size();) {
    if (index == ellipsis) {
      for (int64_t label = -ellipsisRank; label < 0; ++label) labels.push_back(label);
      index += kEllipsis.size();
    } else if (isUpperLabel(term[index]) || isLowerLabel(term[index])) {
      labels.push_back(term[index++]);
    } else {
      return std::nullopt;
    }
  }
  return labels;
}

/// The axes under an ellipsis, then the letters that occur once, in order. Runtimes order mixed cases differently.
std::optional<Ints> implicitEinsumResult(const std::map<int64_t, size_t>& uses) {
  Ints labels;
  for (const auto& [label, count] : uses) {
    if (label < 0 || count == 1) labels.push_back(label);
  }
  if (std::ranges::any_of(labels, isUpperLabel) && std::ranges::any_of(labels, isLowerLabel)) return std::nullopt;
  return labels;
}

/// Every label with its size. Those of the result come first, in its order.
struct EinsumSpace {
  EinsumEquation equation;
  Ints labels;
  Dims sizes;

  size_t axisOf(int64_t label) const { return static_cast<size_t>(std::ranges::find(labels, label) - labels.begin()); }
};

std::optional<EinsumSpace> einsumSpace(const Node& node, const std::vector<Dims>& shapes) {
  std::vector<size_t> ranks;
  ranks.reserve(shapes.size());
  for (const Dims& shape : shapes) ranks.push_back(shape.size());
  std::optional<EinsumEquation> equation = parseEinsum(node.stringAttribute("equation", ""), ranks);
  if (!equation) return std::nullopt;
  EinsumSpace space{*equation, equation->result, Dims(equation->result.size(), 1)};
  for (size_t operand = 0; operand < shapes.size(); ++operand) {
    for (size_t axis = 0; axis < ranks[operand]; ++axis) {
      const int64_t label = equation->operands[operand][axis];
      const size_t place = space.axisOf(label);
      if (place == space.labels.size()) {
        space.labels.push_back(label);
        space.sizes.emplace_back(1);
      }
      space.sizes[place] = broadcastShapes({space.sizes[place]}, {shapes[operand][axis]}).front();
    }
  }
  return space;
}

std::optional<EinsumSpace> inferredEinsumSpace(const Node& node) {
  std::vector<Dims> shapes;
  for (const Value* operand : node.inputs()) {
    if (!operand->shape()) return std::nullopt;
    shapes.push_back(*operand->shape());
  }
  return einsumSpace(node, shapes);
}

}  // namespace

std::optional<EinsumEquation> parseEinsum(std::string_view text, std::span<const size_t> ranks) {
  std::string compact(text);
  std::erase(compact, ' ');
  const size_t arrow = compact.find("->");
  const std::string terms = compact.substr(0, arrow) + ',';
  EinsumEquation equation;
  std::map<int64_t, size_t> uses;
  int64_t widestEllipsis = 0;
  size_t start = 0;
  for (const size_t rank : ranks) {
    const size_t comma = terms.find(',', start);
    if (comma == std::string::npos) return std::nullopt;
    const std::string_view term = std::string_view(terms).substr(start, comma - start);
    start = comma + 1;
    std::optional<Ints> labels = einsumLabels(term, static_cast<int64_t>(rank + kEllipsis.size()) - std::ssize(term));
    if (!labels || labels->size() != rank) return std::nullopt;
    for (const int64_t label : *labels) {
      ++uses[label];
      widestEllipsis = std::max(widestEllipsis, -label);
    }
    equation.operands.push_back(std::move(*labels));
  }
  std::optional<Ints> result = arrow == std::string::npos
                                   ? implicitEinsumResult(uses)
                                   : einsumLabels(std::string_view(compact).substr(arrow + 2), widestEllipsis);
  if (!result || start != terms.size()) return std::nullopt;
  for (const int64_t label : *result) {
    if (uses.erase(label) == 0) return std::nullopt;
  }
  equation.result = std::move(*result);
  return equation;
}

void inferEinsum(InferContext& context) {
  std::optional<Dims> dims;
  if (const std::optional<EinsumSpace> space = inferredEinsumSpace(context.node())) {
    dims = space->sizes;
    dims->resize(space->equation.result.size());
  }
  context.setTensor(0, context.element(0), std::move(dims));
}

void evaluateEinsum(EvalContext& context) {
  std::vector<const Array*> operands;
  std::vector<Dims> shapes;
  for (size_t index = 0; index < context.node().inputs().size(); ++index) {
    shapes.push_back(toDims(operands.emplace_back(&context.input(index))->dims()));
  }
  const std::optional<EinsumSpace> space = einsumSpace(context.node(), shapes);
  if (!space) decline("the equation does not fit the operands");
  const Ints sizes = resultSizes(space->sizes);
  const size_t resultRank = space->equation.result.size();
  context.reserve(std::span(sizes).first(resultRank));
  spendOnLoops(context, {checkedCount(sizes).value_or(-1), std::ssize(operands)});
  std::vector<Ints> strides(operands.size(), Ints(sizes.size()));
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    const Ints own = broadcastStrides(operands[operand]->dims(), operands[operand]->rank());
    // A label that an operand repeats walks along its diagonal.
    for (size_t axis = 0; axis < own.size(); ++axis) {
      strides[operand][space->axisOf(space->equation.operands[operand][axis])] += own[axis];
    }
  }
  context.setOutput(0, sumOfProducts(operands, std::move(strides), sizes, resultRank));
}

/// With more than two operands, the count depends on the order that a runtime picks.
Dim einsumMultiplyAdds(const Node& node) {
  if (node.inputs().size() == 1) return 0;
  const std::optional<EinsumSpace> space = inferredEinsumSpace(node);
  return space && node.inputs().size() == 2 ? product(space->sizes) : Dim::unknown();
}

}  // namespace netlathe::onnx
