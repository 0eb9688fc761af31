// Follows the arithmetic that builds a mask, for all of its elements at once or for those on one side of the diagonal.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "ops/onnx/accessors.h"
#include "passes/onnx/attention/mask.h"
#include "passes/onnx/match.h"
#include "symbolic/polynomial.h"

namespace netlathe::onnx {
namespace {

constexpr double kMinusInfinity = -std::numeric_limits<double>::infinity();

double lowestOf(ElementType type) {
  constexpr double kLowestHalf = -65504;
  return type == ElementType::Float16 ? kLowestHalf : std::numeric_limits<float>::lowest();
}

/// query * i + key * j + offset, in the element for query i and key j.
struct Line {
  int64_t query;
  int64_t key;
  Dim offset;

  Line plus(const Line& other, int64_t factor) const {
    return {query + (other.query * factor), key + (other.key * factor), offset + (other.offset * factor)};
  }
};

struct Elements {
  /// Empty if they are unknown.
  std::vector<double> numbers;
  std::optional<Line> line;

  bool has(double number) const { return std::ranges::count(numbers, number) > 0; }
  bool mayBe(bool truth) const {
    return numbers.empty() || std::ranges::any_of(numbers, [truth](double number) { return (number != 0) == truth; });
  }
};

Elements amongNumbers(const std::vector<double>& numbers) {
  constexpr size_t kMostNumbers = 6;
  Elements elements;
  for (const double number : numbers) {
    if (!elements.has(number)) elements.numbers.push_back(number);
    if (std::isnan(number) || elements.numbers.size() > kMostNumbers) return {};
  }
  return elements;
}

Elements eitherOf(Elements a, const Elements& b) {
  if (a.numbers.empty() || b.numbers.empty()) return {};
  a.numbers.insert(a.numbers.end(), b.numbers.begin(), b.numbers.end());
  return amongNumbers(a.numbers);
}

Elements truthOf(bool mayBeFalse, bool mayBeTrue) {
  return amongNumbers({mayBeFalse ? 0.0 : 1.0, mayBeTrue ? 1.0 : 0.0});
}

/// A Cast gives `x`.
double applied(const Node& node, double x, double y) {
  if (node.is("Equal")) return x == y ? 1 : 0;
  if (node.isAnyOf("Add Sub")) return node.is("Add") ? x + y : x - y;
  if (node.isAnyOf("Mul Div")) return node.is("Mul") ? x * y : x / y;
  return node.is("Max") ? std::max(x, y) : x;
}

/// The elements for the keys that lie after their query, or for the others.
struct Triangle {
  Dim queries;
  Dim past;
  bool isLater;
  /// A size that is promised to span the keys.
  Dim promised = Dim::unknown();

  bool isSpannedBy(Dim size) const {
    const Dim keys = past + queries;
    const auto asPromised = [&](const Atom& atom) -> std::optional<Dim> {
      if (!isSymbol(atom)) return std::nullopt;
      return atom.alone == promised ? keys : atom.alone;
    };
    return provablyAtMost(keys, size.isUnknown() ? size : replaceAtoms(size, asPromised));
  }
};

/// The axes of a value along which queries and keys count, from the end, which is 1. 0 for none.
struct MaskAxes {
  size_t query = 0;
  size_t key = 0;
};

class MaskEvaluator {
 public:
  explicit MaskEvaluator(std::optional<Triangle> triangle = std::nullopt) : triangle_(triangle) {}

  Elements evaluate(const Value* value, MaskAxes axes) {
    Elements elements =
        --stepsLeft_ > 0 && value->shape() ? follow(*value, spannedAxes(*value->shape(), axes)) : Elements{};
    return elements.numbers.empty() && value->element() == ElementType::Bool ? truthOf(true, true) : elements;
  }

 private:
  /// Along any other axis a value may be broadcast, and its index is then not that of the query or key.
  MaskAxes spannedAxes(const Dims& sizes, MaskAxes axes) const {
    if (!triangle_) return {};
    const auto has = [&sizes](size_t axis) { return axis > 0 && axis <= sizes.size(); };
    return {has(axes.query) && sizes[sizes.size() - axes.query] == triangle_->queries ? axes.query : 0,
            has(axes.key) && triangle_->isSpannedBy(sizes[sizes.size() - axes.key]) ? axes.key : 0};
  }

  Elements follow(const Value& value, MaskAxes axes) {
    constexpr int64_t kLargestLoaded = 1 << 16;
    Elements known;
    if (value.contents && value.contents->size() == 1) known.line = Line{0, 0, value.contents->front()};
    if (const auto fill = fillOf(&value)) known.numbers = amongNumbers(fill->toDoubles()).numbers;
    if (known.line || !known.numbers.empty()) return known;
    if (const Tensor* tensor = value.constant()) {
      return isFloat(tensor->type) && tensor->count() <= kLargestLoaded ? amongNumbers(tensor->load().toDoubles())
                                                                        : known;
    }
    const Node* node = value.producer();
    if (!node) return {};
    if (copiesElements(*node)) return evaluate(node->input(0), axesBeforeCopy(*node, axes));
    if (node->is("GatherND")) return evaluate(node->input(0), {});
    if (node->is("Concat")) return joined(*node, axes);
    if (node->is("Range")) return counted(*node, axes);
    if (node->is("Trilu")) return triangular(*node, axes);
    if (!node->isAnyOf("Cast Not And Or Where Add Sub Mul Div Max Less LessOrEqual Greater GreaterOrEqual Equal"))
      return {};
    if (node->is("Max") && node->inputs().size() > 2) return {};
    std::vector<Elements> operands;
    for (const Value* operand : node->inputs()) operands.push_back(evaluate(operand, axes));
    return combined(*node, operands);
  }

  static MaskAxes axesBeforeCopy(const Node& node, MaskAxes axes) {
    const Dims* from = node.input(0)->shape();
    if (!from) return {};
    if (node.has(kReshapes)) {
      return {axisBeforeReshape(*from, *node.output()->shape(), axes.query),
              axisBeforeReshape(*from, *node.output()->shape(), axes.key)};
    }
    const auto slices = node.is("Slice") ? slicedAxes(node) : std::nullopt;
    const auto keepsIndex = [](const AxisSlice& slice) { return slice.start == 0 && slice.step == 1; };
    return node.is("Expand") || (slices && std::ranges::all_of(*slices, keepsIndex)) ? axes : MaskAxes{};
  }

  static size_t axisBeforeReshape(std::span<const Dim> from, std::span<const Dim> to, size_t axis) {
    for (size_t before = 1; axis > 0 && before <= from.size(); ++before) {
      if (from[from.size() - before] == to[to.size() - axis] &&
          product(from.last(before - 1)) == product(to.last(axis - 1))) {
        return before;
      }
    }
    return 0;
  }

  /// Older exports put zeros for the cache before a square mask.
  Elements joined(const Node& concat, MaskAxes axes) {
    const Dims* first = concat.input(0)->shape();
    if (!triangle_ || concat.inputs().size() != 2 || axes.key != 1 || !first || first->empty() ||
        axisOf(concat, 0) != first->size() - 1 || first->back() != triangle_->past) {
      return {};
    }
    const Triangle whole = std::exchange(*triangle_, {triangle_->queries, 0, triangle_->isLater});
    const Elements square{evaluate(concat.input(1), axes).numbers};
    triangle_ = whole;
    return whole.isLater ? square : eitherOf(square, evaluate(concat.input(0), {}));
  }

  static Elements counted(const Node& range, MaskAxes axes) {
    const auto& start = range.input(0)->contents;
    if (!start || start->size() != 1 || range.input(2)->ints() != Ints{1} || axes.query + axes.key != 1) return {};
    return {.line = Line{static_cast<int64_t>(axes.query), static_cast<int64_t>(axes.key), start->front()}};
  }

  Elements triangular(const Node& trilu, MaskAxes axes) {
    const auto diagonal = trilu.input(1) ? trilu.input(1)->ints() : Ints{0};
    const int64_t sign = trilu.intAttribute("upper", 1) != 0 ? -1 : 1;
    const bool isKnown = diagonal && diagonal->size() == 1 && axes.query == 2 && axes.key == 1;
    const Elements keeps = isKnown ? isNotPositive({-sign, sign, Dim(diagonal->front()) * -sign}) : Elements{};
    return selected(keeps, evaluate(trilu.input(0), axes), amongNumbers({0}));
  }

  static Elements selected(const Elements& condition, const Elements& yes, const Elements& no) {
    if (condition.mayBe(true) && condition.mayBe(false)) return eitherOf(yes, no);
    return condition.mayBe(true) ? yes : no;
  }

  Elements isNotPositive(const Line& line) const {
    if (!triangle_ || std::abs(line.key) != 1 || (line.query != -line.key && triangle_->queries != 1)) return {};
    // Its value next to the diagonal, from where it only rises or only falls.
    const Dim nearest = line.offset + ((triangle_->past + int64_t{triangle_->isLater}) * line.key);
    const bool rises = (line.key > 0) == triangle_->isLater;
    return truthOf(rises || !provablyAtMost(nearest, 0), !rises || !provablyAtMost(1, nearest));
  }

  Elements compared(const Node& node, const Elements& a, const Elements& b) const {
    if (!a.line || !b.line || node.is("Equal")) return {};
    Line excess = node.isAnyOf("Less LessOrEqual") ? a.line->plus(*b.line, -1) : b.line->plus(*a.line, -1);
    if (node.isAnyOf("Less Greater")) excess.offset = excess.offset + 1;
    return isNotPositive(excess);
  }

  Elements combined(const Node& node, const std::vector<Elements>& operands) const {
    const Elements& a = operands.front();
    const Elements& b = operands.back();
    const ElementType type = node.output()->element();
    if (node.is("Where")) return selected(a, operands[1], b);
    if (node.is("Not")) return truthOf(a.mayBe(true), a.mayBe(false));
    if (node.is("And")) return truthOf(a.mayBe(false) || b.mayBe(false), a.mayBe(true) && b.mayBe(true));
    if (node.is("Or")) return truthOf(a.mayBe(false) && b.mayBe(false), a.mayBe(true) || b.mayBe(true));
    if (node.is("Cast") && type == ElementType::Bool) return truthOf(a.mayBe(false), a.mayBe(true));
    if (node.is("Cast") && node.input(0)->element() == ElementType::Bool) return a;
    if (type == ElementType::Bool && !node.is("Equal")) return compared(node, a, b);
    if (a.line && b.line && node.isAnyOf("Add Sub")) return {.line = a.line->plus(*b.line, node.is("Add") ? 1 : -1)};
    if (type != ElementType::Bool && !isFloat(type)) return {};
    std::vector<double> numbers;
    for (const double x : a.numbers) {
      for (const double y : b.numbers) {
        numbers.push_back(applied(node, x, y));
      }
    }
    if (type == ElementType::Bool || numbers.empty()) return amongNumbers(numbers);
    return amongNumbers(Array::fromDoubles(type, {std::ssize(numbers)}, numbers).toDoubles());
  }

  std::optional<Triangle> triangle_;
  int stepsLeft_ = 256;
};

}  // namespace

MaskElements possibleElements(const Value* mask) {
  const Elements elements = MaskEvaluator().evaluate(mask, {});
  if (elements.numbers.empty()) return {};
  const double lowest = lowestOf(mask->element());
  const auto isBias = [lowest](double number) { return number != 0 && number > lowest; };
  return {elements.has(lowest), elements.has(kMinusInfinity), std::ranges::any_of(elements.numbers, isBias)};
}

bool isCausal(const Patch& patch, const Attention& attention, const Value* mask) {
  const Dim queries = attention.scores[kPositionAxis];
  const Dim past = (*attention.keyCache->past->shape())[kPositionAxis];
  if (past + queries != attention.scores[kWidthAxis]) return false;
  if (!mask) return queries == 1;
  const Value* counter = positionCounter(patch);
  const Dim promised = counter ? counter->shape()->back() : Dim::unknown();
  const auto numbersOf = [&](bool isLater) {
    return MaskEvaluator(Triangle{queries, past, isLater, promised}).evaluate(mask, {2, 1}).numbers;
  };
  if (numbersOf(false) != std::vector<double>{0}) return false;
  const std::vector<double> later = numbersOf(true);
  return queries == 1 || (!later.empty() && std::ranges::max(later) <= lowestOf(mask->element()));
}

}  // namespace netlathe::onnx
