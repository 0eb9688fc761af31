#include "passes/half/hazards.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "tensor/compare.h"
#include "tensor/recipe.h"

namespace netlathe::half {
namespace {

/// They count, accumulate, or work on coordinates or bits.
constexpr std::string_view kFragileOperators =
    "AffineGrid Bernoulli BitCast CastLike CumProd CumSum DFT Det Exp EyeLike GridSample LRN LogCumSumExp "
    "LpNormalization MaxRoiPool MeanVarianceNormalization Multinomial NegativeLogLikelihoodLoss RandomNormalLike "
    "RandomUniformLike Range ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceProd ReduceSum ReduceSumSquare "
    "RoiAlign STFT SoftmaxCrossEntropyLoss";
constexpr std::string_view kOperatorsWithWideResults =
    "CumProd CumSum Det Exp Range ReduceL1 ReduceProd ReduceSum ReduceSumSquare";
constexpr std::string_view kOperatorsThatNarrow =
    "Conv ConvTranspose Cos Erf HardSigmoid Log Sigmoid Sign Sin Softmax Tanh";
constexpr std::string_view kOperatorsThatPassMasks = "Add Identity Mul Neg Sub Sum Where";

/// How far the elements of a value may be from what f16 holds.
enum class Reach : uint8_t {
  Ordinary,
  /// A size, a position, a sum of squares, or what is computed from such values alone.
  Wide,
  /// It holds numbers beyond f16, as a mask does.
  Huge,
};

Fit measureFit(const Tensor& tensor) {
  const double peak = largestFiniteMagnitude(tensor);
  if (peak > kLargestHalf) return Fit::TooLarge;
  return peak > 0 && peak < 0x1p-14F ? Fit::TooSmall : Fit::Fits;
}

bool isStandardAmong(const Node& node, std::string_view operators) {
  return node.op().isStandard && hasWord(operators, node.op().type);
}

bool isSummedSquare(const Node& node) {
  const auto reduces = [](const Use& use) { return use.node->has(kReduces); };
  return (node.is("Pow") || (node.is("Mul") && node.input(0) == node.input(1))) &&
         std::ranges::any_of(node.output()->uses(), reduces);
}

bool startsWide(const Node& node) {
  if (!node.is("Cast")) return isSummedSquare(node) || isStandardAmong(node, kOperatorsWithWideResults);
  return !holdsEveryValue(ElementType::Float16, node.input(0)->element());
}

class HazardSearch {
 public:
  HazardSearch(Units& units, const Model& model, FitCache& fits)
      : units_(units), fits_(fits), reaches_(model.valueLimit()) {}

  void run() {
    std::deque<uint32_t> queue(units_.list.size());
    std::iota(queue.begin(), queue.end(), 0);
    std::vector<bool> isQueued(queue.size(), true);
    for (; !queue.empty(); queue.pop_front()) {
      isQueued[queue.front()] = false;
      Unit& unit = units_.list[queue.front()];
      const Reach reach = unit.node ? examine(unit) : Reach::Ordinary;
      for (const Value* result : unit.defines) {
        if (reach <= reaches_[result->number()]) continue;
        reaches_[result->number()] = reach;
        for (const uint32_t reader : units_.readersOf(result)) {
          if (!isQueued[reader]) queue.push_back(reader);
          isQueued[reader] = true;
        }
      }
    }
    for (const Unit& unit : units_.list) {
      if (unit.node) keepNeighbours(unit);
    }
  }

 private:
  struct Operands {
    bool hasWeight = false;
    bool hasOrdinary = false;
    bool hasWide = false;
    bool hasTinyConstant = false;
    bool hasHugeConstant = false;
    bool hasHuge = false;
  };

  Operands survey(const Unit& unit) {
    Operands found;
    const auto note = [&](const TensorRef& tensor) {
      found.hasTinyConstant |= fits_.of(tensor) == Fit::TooSmall;
      found.hasHugeConstant |= fits_.of(tensor) == Fit::TooLarge;
    };
    for (const Use& read : unit.reads) {
      const Value* operand = valueOf(read);
      if (operand->kind() == ValueKind::Constant) {
        note(operand->tensor);
        found.hasWeight |= isWeight(operand) && operand->tensor->count() > kLongestTable;
        continue;
      }
      const Reach reach = reaches_[operand->number()];
      found.hasOrdinary |= reach == Reach::Ordinary;
      found.hasWide |= reach == Reach::Wide;
      found.hasHuge |= reach == Reach::Huge;
    }
    if (const auto* fill = unit.node->attributeAs<TensorRef>("value"); fill && unit.node->is("ConstantOfShape")) {
      note(*fill);
    }
    return found;
  }

  /// Keeps the unit in f32 if it has to be, and gives the reach of its results.
  Reach examine(Unit& unit) {
    const Node& node = *unit.node;
    const Operands operands = survey(unit);
    const bool moves = unit.passesValue() || node.has(kMovesData) || node.is("ConstantOfShape");
    if (operands.hasHuge || operands.hasHugeConstant) {
      unit.keepSingle("numbers beyond f16");
      if (moves || isStandardAmong(node, kOperatorsThatPassMasks)) return Reach::Huge;
      if (operands.hasHuge && isStandardAmong(node, "Clip Max Min")) return Reach::Huge;
    }
    if (operands.hasTinyConstant) {
      unit.keepSingle("a constant too small for f16");
      if (moves || isStandardAmong(node, "Add Clip Max Mul")) return Reach::Wide;
    }
    if (isStandardAmong(node, kFragileOperators)) unit.keepSingle(kFragile);
    const auto isScalar = [](const Value* value) { return value->shape() && product(*value->shape()) == 1; };
    const bool mayCount = unit.passesValue() && !node.is("If") && std::ranges::any_of(unit.defines, isScalar);
    if (startsWide(node) || mayCount) {
      unit.keepSingle(kWideValues);
      return Reach::Wide;
    }
    if (!operands.hasWide || operands.hasWeight) return Reach::Ordinary;
    unit.keepSingle(kWideValues);
    const bool narrows = isStandardAmong(node, kOperatorsThatNarrow) || (operands.hasOrdinary && !moves);
    return narrows ? Reach::Ordinary : Reach::Wide;
  }

  void keepNeighbours(const Unit& unit) {
    const Node& node = *unit.node;
    const auto keepAround = [this](const Value* value, std::string_view reason) {
      for (const uint32_t each : units_.around(value)) units_.list[each].keepSingle(reason);
    };
    const bool staysQuantized =
        node.is("DequantizeLinear") && (units_.quantizesActivations || unit.precision == Precision::Single);
    if (node.has(kQuantizes) && (staysQuantized || !unpacksWeights(node))) {
      // Runtimes fuse an operator with those that quantize around it, and a Cast between them would prevent that.
      for (const Use& read : unit.reads) keepAround(valueOf(read), "quantization");
      for (const Value* result : unit.defines) keepAround(result, "quantization");
    }
    const Node* centring = isSummedSquare(node) ? node.input(0)->producedBy("Sub") : nullptr;
    if (centring && centring->input(1)->producedBy("ReduceMean")) keepAround(centring->input(1), kWideValues);
  }

  /// A constant up to this size may be a table of frequencies rather than a layer's weights.
  static constexpr int64_t kLongestTable = 1024;
  static constexpr std::string_view kFragile = "an operator that needs range or precision";
  static constexpr std::string_view kWideValues = "sizes, sums or a normalization";

  Units& units_;
  FitCache& fits_;
  std::vector<Reach> reaches_;
};

}  // namespace

Fit FitCache::of(const TensorRef& tensor) {
  const auto [entry, isNew] = fits_.try_emplace(tensor, Fit::TooLarge);
  if (isNew && hasPlainElements(*tensor)) entry->second = measureFit(*tensor);
  return entry->second;
}

void keepHazardsSingle(Units& units, const Model& model, FitCache& fits) { HazardSearch(units, model, fits).run(); }

}  // namespace netlathe::half
