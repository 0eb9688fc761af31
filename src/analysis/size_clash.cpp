#include "analysis/size_clash.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "ops/onnx/accessors.h"
#include "ops/onnx/einsum.h"
#include "ops/onnx/window.h"
#include "ops/tflite/shapes.h"

namespace netlathe {
namespace {

/// Finds the clashes of one node. What is not known never clashes.
class SizeCheck {
 public:
  explicit SizeCheck(const Node& node) : node_(node) {}

  bool ranksClash() const {
    if (node_.op().definition->permutation) return transposing();
    if (node_.isAnyOf("GRU LSTM RNN")) return differ(rank(0), 3) || differ(rank(5), 3);
    return node_.isAnyOf("Conv ConvInteger QLinearConv ConvTranspose") && differ(rank(0), rank(weightsOperand()));
  }

  bool clashes() const {
    using Check = bool (SizeCheck::*)() const;
    static constexpr std::pair<std::string_view, Check> kChecks[] = {
        {"Concat CONCATENATION PACK", &SizeCheck::joining},
        {"Split", &SizeCheck::splitting},
        {"Gather GATHER", &SizeCheck::gathering},
        {"GatherElements ScatterElements", &SizeCheck::elementIndexing},
        {"DepthToSpace SpaceToDepth", &SizeCheck::reshaping},
        {"Expand", &SizeCheck::expanding},
        {"Pad Resize Tile PAD PADV2 MIRROR_PAD", &SizeCheck::entriesForAxes},
        {"Slice Squeeze Unsqueeze", &SizeCheck::listedAxes},
        {"TopK", &SizeCheck::topEntries},
        {"MatMul MatMulInteger QLinearMatMul BATCH_MATMUL", &SizeCheck::matrixProduct},
        {"Gemm", &SizeCheck::gemm},
        {"Einsum", &SizeCheck::einsum},
        {"Conv ConvInteger QLinearConv ConvTranspose AveragePool LpPool MaxPool", &SizeCheck::window},
        {"BatchNormalization InstanceNormalization", &SizeCheck::channelParameters},
        {"LayerNormalization RMSNormalization PRelu", &SizeCheck::trailingParameters},
        {"QuantizeLinear DequantizeLinear", &SizeCheck::scales},
        {"GRU LSTM RNN", &SizeCheck::recurrence},
        {"CONV_2D DEPTHWISE_CONV_2D AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D", &SizeCheck::tfliteWindow},
        {"FULLY_CONNECTED", &SizeCheck::fullyConnected},
        {"PRELU", &SizeCheck::broadcasting},
    };
    if (ranksClash() || axisAttribute() || (node_.has(kBroadcasting) && broadcasting()) ||
        (node_.has(kReshapes) && reshaping()) || (node_.has(kReduces) && listedAxes())) {
      return true;
    }
    return std::ranges::any_of(kChecks, [this](const auto& check) {
      return hasWord(check.first, node_.op().type) && (this->*check.second)();
    });
  }

 private:
  const Dims* shape(size_t operand) const { return node_.input(operand) ? node_.input(operand)->shape() : nullptr; }
  Dim rank(size_t operand) const { return shape(operand) ? shape(operand)->size() : Dim::unknown(); }
  const Dims* contents(size_t operand) const {
    const Value* value = node_.input(operand);
    return value && value->contents ? &*value->contents : nullptr;
  }

  /// A negative axis counts from the end.
  Dim size(size_t operand, int64_t axis) const {
    const auto index = shape(operand) ? checkedAxis(axis, shape(operand)->size()) : std::nullopt;
    return index ? (*shape(operand))[*index] : Dim::unknown();
  }

  size_t weightsOperand() const { return node_.is("QLinearConv") ? 3 : 1; }
  bool isSet(const char* attribute) const { return node_.intAttribute(attribute, 0) != 0; }
  static bool differ(Dim a, Dim b) { return provablyDifferent(a, b); }
  static bool isOutside(Dim index, Dim count) {
    return provablyAtMost(count, index) || provablyAtMost(index + count, -1);
  }
  static bool leavesRemainder(Dim size, Dim divisor) {
    return provablyAtMost(1, divisor) && differ(floorRemainder(size, divisor), 0);
  }

  /// Without their last `skipped` axes. If `isOneWay`, only `a` may be stretched.
  static bool cannotBroadcast(const Dims* a, const Dims* b, bool isOneWay, size_t skipped = 0) {
    if (!a || !b) return false;
    for (size_t back = skipped + 1; back <= std::min(a->size(), b->size()); ++back) {
      const Dim first = (*a)[a->size() - back];
      const Dim second = (*b)[b->size() - back];
      if (differ(first, second) && differ(first, 1) && (isOneWay || differ(second, 1))) return true;
    }
    return isOneWay && a->size() > b->size();
  }

  bool broadcasting() const {
    for (size_t index = 0; index < node_.inputs().size(); ++index) {
      const bool withPrevious = index > 0 && cannotBroadcast(shape(index), shape(index - 1), false);
      if (withPrevious || cannotBroadcast(shape(index), shape(0), false)) return true;
    }
    return false;
  }

  bool axisAttribute() const {
    const auto* axis = node_.attributeAs<int64_t>("axis");
    if (!axis || node_.has(kQuantizes)) return false;
    if (node_.is("Flatten") && rank(0) == *axis) return false;
    return isOutside(*axis, rank(0) + int{node_.isAnyOf("OneHot ONE_HOT PACK")});
  }

  bool listedAxes() const {
    const Ints axes = onnx::intsArgument(node_, "axes", node_.is("Slice") ? 3 : 1).value_or(Ints{});
    return std::ranges::any_of(axes, [&](int64_t axis) {
      return isOutside(axis, rank(0) + (node_.is("Unsqueeze") ? axes.size() : 0)) ||
             (node_.is("Squeeze") && differ(size(0, axis), 1));
    });
  }

  bool transposing() const {
    if (!shape(0) || (node_.input(1) && !node_.input(1)->constant())) return false;
    const std::optional<Ints> permutation = node_.op().definition->permutation(node_);
    return !permutation || permutation->size() != shape(0)->size();
  }

  /// An open size on both sides is taken not to be 0.
  bool reshaping() const {
    if (!shape(0) || !node_.output()->shape()) return false;
    Dims from = *shape(0);
    Dims to;
    for (const Dim size : *node_.output()->shape()) {
      const auto same = size.isNumber() ? from.end() : std::ranges::find(from, size);
      if (same == from.end())
        to.push_back(size);
      else
        from.erase(same);
    }
    // A size that the rule could not work out is open, so the others must at least divide the count.
    Dims fixed = to;
    std::erase_if(fixed, [](Dim size) { return !size.isNumber(); });
    return differ(product(from), product(to)) ||
           (from.size() == shape(0)->size() && leavesRemainder(product(from), product(fixed)));
  }

  bool joining() const {
    const size_t count = shape(0) ? shape(0)->size() : 0;
    const auto joined = node_.is("PACK") ? std::nullopt : checkedAxis(node_.intAttribute("axis", 0), count);
    for (size_t index = 1; index < node_.inputs().size(); ++index) {
      if (differ(rank(index), rank(0))) return true;
      for (size_t axis = 0; axis < count && shape(index); ++axis) {
        if (axis != joined && differ((*shape(index))[axis], (*shape(0))[axis])) return true;
      }
    }
    return false;
  }

  bool splitting() const {
    const std::optional<Ints> lengths = onnx::intsArgument(node_, "split", 1);
    const Dim whole = size(0, node_.intAttribute("axis", 0));
    const size_t parts = node_.outputs().size();
    if (!lengths) return false;
    if (lengths->empty()) return node_.version() < 18 && leavesRemainder(whole, parts);
    Dim sum = 0;
    for (const int64_t length : *lengths) sum = sum + length;
    return lengths->size() != parts || differ(sum, whole);
  }

  bool gathering() const {
    const Dim count = size(0, node_.intAttribute("axis", 0));
    return contents(1) && std::ranges::any_of(*contents(1), [count](Dim index) { return isOutside(index, count); });
  }

  bool elementIndexing() const { return differ(rank(0), rank(1)) || differ(rank(0), rank(2)); }
  bool expanding() const { return cannotBroadcast(shape(0), contents(1), false); }
  bool topEntries() const {
    const Dim wanted = contents(1) && !contents(1)->empty() ? contents(1)->front() : node_.intAttribute("k", 0);
    return provablyAtMost(size(0, node_.intAttribute("axis", -1)) + 1, wanted);
  }

  /// Operators that take a list with entries for every axis, unless they are told which axes.
  bool entriesForAxes() const {
    if (node_.is("Pad")) {
      const Dim count = node_.input(1) ? size(1, 0) : node_.intsAttribute("pads").size();
      return differ(count, (node_.input(3) ? size(3, 0) : rank(0)) * 2);
    }
    const Dim count = size(node_.is("Resize") ? node_.inputs().size() - 1 : 1, 0);
    return !node_.attribute("axes") && differ(count, 0) && differ(count, rank(0));
  }

  bool matrixProduct() const {
    const size_t right = node_.is("QLinearMatMul") ? 3 : 1;
    const int64_t rows = rank(right) == 1 || isSet("adj_y") ? -1 : -2;
    return rank(0) == 0 || rank(right) == 0 || differ(size(0, isSet("adj_x") ? -2 : -1), size(right, rows)) ||
           cannotBroadcast(shape(0), shape(right), false, 2);
  }

  bool gemm() const {
    constexpr int kLastForMatricesAlone = 13;
    if (node_.version() <= kLastForMatricesAlone && (differ(rank(0), 2) || differ(rank(1), 2))) return true;
    return differ(size(0, isSet("transA") ? -2 : -1), size(1, isSet("transB") ? -1 : -2)) ||
           cannotBroadcast(shape(2), node_.output()->shape(), true);
  }

  bool einsum() const {
    std::vector<size_t> ranks;
    for (const Value* operand : node_.inputs()) {
      if (!operand->shape()) return false;
      ranks.push_back(operand->shape()->size());
    }
    const auto equation = onnx::parseEinsum(node_.stringAttribute("equation", ""), ranks);
    if (!equation) return true;
    std::map<int64_t, Dim> sizes;
    for (size_t index = 0; index < ranks.size(); ++index) {
      for (size_t axis = 0; axis < ranks[index]; ++axis) {
        const Dim size = (*shape(index))[axis];
        if (differ(size, 1) && differ(sizes.emplace(equation->operands[index][axis], size).first->second, size))
          return true;
      }
    }
    return false;
  }

  bool convolutionWeights(size_t weights, const Ints& kernel) const {
    const int64_t group = node_.intAttribute("group", 1);
    const Dim biases = node_.is("ConvInteger") ? Dim::unknown() : size(weights == 1 ? 2 : 8, 0);
    for (size_t axis = 0; axis < kernel.size(); ++axis) {
      if (differ(size(weights, static_cast<int64_t>(axis) + 2), kernel[axis])) return true;
    }
    if (group < 1 || leavesRemainder(size(weights, 0), group)) return true;
    if (node_.is("ConvTranspose")) return differ(size(0, 1), size(1, 0)) || differ(biases, size(1, 1) * group);
    return differ(size(0, 1), size(weights, 1) * group) || differ(biases, size(weights, 0));
  }

  bool window() const {
    const bool convolves = onnx::windowWeights(node_) != nullptr;
    const size_t weights = weightsOperand();
    Ints kernel = node_.intsAttribute("kernel_shape");
    if (convolves && convolutionWeights(weights, kernel)) return true;
    if (kernel.empty() && provablyAtMost(3, rank(weights))) {
      kernel = toNumbers(std::span(*shape(weights)).subspan(2)).value_or(Ints{});
    }
    if (kernel.empty()) return false;
    if (differ(rank(0), kernel.size() + 2) || !onnx::declaredWindow(node_, kernel)) return true;
    const std::optional<Window> window = shape(0) && !node_.is("ConvTranspose") ? onnx::windowOf(node_) : std::nullopt;
    for (size_t axis = 0; window && axis < kernel.size(); ++axis) {
      // Runtimes let a pooling overhang its operand by less than a stride.
      if (provablyAtMost(onnx::windowPositions(*window, axis, (*shape(0))[axis + 2]), convolves ? 0 : -1)) return true;
    }
    return false;
  }

  bool channelParameters() const {
    for (size_t index = 1; index < node_.inputs().size(); ++index) {
      if (differ(size(index, 0), size(0, 1))) return true;
    }
    return false;
  }

  bool trailingParameters() const {
    return cannotBroadcast(shape(1), shape(0), true) || cannotBroadcast(shape(2), shape(0), true);
  }

  bool scales() const {
    const bool isPerAxis = rank(1) == 1 && differ(size(1, 0), 1) && !isSet("block_size");
    return isPerAxis && (differ(size(1, 0), size(0, node_.intAttribute("axis", 1))) || differ(size(1, 0), size(2, 0)));
  }

  bool recurrence() const {
    const Dim hidden = node_.attribute("hidden_size") ? node_.intAttribute("hidden_size", 0) : size(2, 2);
    const Dim rows = hidden * (node_.is("LSTM") ? 4 : node_.is("GRU") ? 3 : 1);
    return differ(size(0, 2), size(1, 2)) || differ(size(2, 2), hidden) || differ(size(1, 1), rows) ||
           differ(size(2, 1), rows) || differ(size(3, 1), rows * 2) || differ(size(5, 2), hidden);
  }

  bool tfliteWindow() const {
    if (differ(rank(0), 4) || differ(rank(1), 4)) return true;
    const bool isFilterKnown = !node_.input(1) || node_.input(1)->type.staticShape();
    if (isFilterKnown && (!tflite::windowAxis(node_, 1) || !tflite::windowAxis(node_, 2))) return true;
    if (node_.is("CONV_2D")) return leavesRemainder(size(0, 3), size(1, 3)) || differ(size(2, 0), size(1, 0));
    return leavesRemainder(size(1, 3), size(0, 3)) || differ(size(2, 0), size(1, 3));
  }

  bool fullyConnected() const {
    if (differ(rank(1), 2) || (rank(2) == 1 && differ(size(2, 0), size(1, 0)))) return true;
    if (isSet("keep_num_dims")) return differ(size(0, -1), size(1, 1));
    return shape(0) && leavesRemainder(product(*shape(0)), size(1, 1));
  }

  const Node& node_;
};

bool isCheckable(const Node& node) { return !node.isOpaque() && node.op().isStandard; }

}  // namespace

bool hasSizeClash(const Node& node) { return isCheckable(node) && SizeCheck(node).clashes(); }

bool hasRankClash(const Node& node) { return isCheckable(node) && SizeCheck(node).ranksClash(); }

}  // namespace netlathe
