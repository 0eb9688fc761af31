#include "passes/quantize/weight_writer.h"

#include <algorithm>
#include <cmath>

#include "tensor/recipes.h"

namespace netlathe::quantize {
namespace {

constexpr ElementType kSingle = ElementType::Float32;

Attribute count(std::string name, size_t number) { return {std::move(name), static_cast<int64_t>(number)}; }

class WeightWriter {
 public:
  WeightWriter(const Plan& plan, const WeightPlan& weight, GraphWriter& writer, ActivationWriter& activations)
      : plan_(plan),
        weight_(weight),
        matrix_(weight.weight.matrix),
        choice_(weight.choice()),
        writer_(writer),
        activations_(activations) {}

  void write(std::span<Node* const> twins) {
    const std::vector<Layer>& layers = weight_.weight.layers;
    const Value* constant = twins[layers[0].node->number()]->input(layers[0].operand);
    while (constant->producer()) constant = constant->producer()->input(0);
    name_ = constant->name;
    dims_ = constant->tensor->dims;
    writer_.moveTo(constant->graph(), *twins[layers[0].node->number()]);
    store(constant->tensor);
    for (const Layer& layer : layers) {
      Node* node = twins[layer.node->number()];
      writer_.moveTo(node->graph(), *node);
      rewrite(layer, node);
    }
  }

 private:
  bool hasBlocks() const { return choice_.grid.block > 0; }
  bool multipliesIntegers() const {
    return !plan_.settings.dequantizes() && weight_.weight.has(Role::Product) && choice_.scheme <= Scheme::Int8Static;
  }
  /// Whether its layers stay what they are, and read floats.
  bool isDequantized() const {
    return plan_.settings.dequantizes() ||
           (choice_.scheme == Scheme::Int8Static && weight_.weight.has(Role::Convolution));
  }

  /// Adds what all layers share.
  void store(const TensorRef& original) {
    if (choice_.scheme == Scheme::HalfWeights) {
      floats_ = writer_.cast(writer_.constant(castTensor(original, ElementType::Float16), name_), kSingle);
      return;
    }
    const QuantizedMatrix& tensors = choice_.tensors;
    const bool keepsSizes = !hasBlocks() && !(isDequantized() && weight_.weight.rowAxes > 1);
    codes_ = writer_.constant(keepsSizes ? reshapedTensor(*tensors.codes, dims_) : tensors.codes, name_);
    if (tensors.zeroPoints) zeroPoints_ = writer_.constant(tensors.zeroPoints);
    if (tensors.scales) scales_ = writer_.constant(tensors.scales);
    if (isDequantized()) {
      dequantize();
    } else if (!hasBlocks() && !multipliesIntegers() &&
               std::ranges::any_of(weight_.weight.layers,
                                   [](const Layer& layer) { return layer.role != Role::Table; })) {
      multiplyOut();
    }
  }

  void dequantize() {
    const size_t rowAxis = matrix_.isTransposed ? 1 : 0;
    Attributes attributes{count("axis", rowAxis)};
    if (hasBlocks()) {
      attributes = {count("axis", 1 - rowAxis), count("block_size", choice_.grid.block)};
    } else {
      scales_ = rowScales({static_cast<int64_t>(matrix_.rows())});
      zeroPoints_ = writer_.constant(uniformTensor(Array(ElementType::Int8, {}), scales_->tensor->dims));
    }
    floats_ = writer_.op("DequantizeLinear", {codes_, scales_, zeroPoints_}, attributes, scales_->element());
    if (codes_->tensor->dims != dims_) floats_ = writer_.op("Reshape", {floats_, writer_.ints(dims_)});
  }

  /// Runtimes fold these nodes when they load the model. They would run a DequantizeLinear every time.
  void multiplyOut() {
    Ints ofRows = dims_;
    Ints ofColumns = dims_;
    for (size_t axis = 0; axis < dims_.size(); ++axis) {
      const bool isRowAxis = matrix_.isTransposed ? axis == 1 : axis < weight_.weight.rowAxes;
      (isRowAxis ? ofColumns : ofRows)[axis] = 1;
      if (axis > 1 && weight_.weight.has(Role::Convolution)) ofColumns[axis] = 1;
    }
    floats_ = withoutFactors(writer_.op("Mul", {writer_.cast(codes_, kSingle), rowScales(ofRows)}), ofColumns);
  }

  Value* rowScales(Ints dims) { return writer_.floats(choice_.rowScales, std::move(dims)); }

  /// `x` divided by the factors, which lie along its last axis unless they are given other sizes.
  Value* withoutFactors(Value* x, Ints dims = {}) {
    if (weight_.factors.empty()) return x;
    std::vector<float> inverses;
    for (const float factor : weight_.factors) inverses.push_back(1 / factor);
    if (dims.empty()) dims = {static_cast<int64_t>(inverses.size())};
    return writer_.op("Mul", {x, writer_.floats(inverses, std::move(dims), x->element())});
  }

  void rewrite(const Layer& layer, Node* node) {
    if (floats_) return giveFloats(layer, node);
    Value* result = node->output();
    const ElementType type = result->element();
    Value* bias = nullptr;
    Value* replacement = nullptr;
    if (layer.role == Role::Table) {
      replacement = writer_.cast(withoutFactors(hasBlocks() ? gatherBlocks(*node) : gatherRows(*node)), type);
    } else if (hasBlocks()) {
      replacement = finishGemm(*node, multiplyBlocks(*node), bias);
    } else {
      bias = takeBias(*node, result);
      replacement = finishGemm(*node, writer_.cast(multiplyIntegers(layer, *node, bias), type), bias);
    }
    writer_.replace(result, replacement);
  }

  void giveFloats(const Layer& layer, Node* node) {
    Value* operand = layer.transposes ? writer_.op("Transpose", {floats_}) : floats_;
    writer_.setInput(node, layer.operand, writer_.cast(operand, node->input(layer.operand)->element()));
    if (!isDequantized() || !codes_ || (layer.role != Role::Product && layer.role != Role::Convolution)) return;
    Value* x = withoutFactors(node->input(0));
    if (choice_.scheme == Scheme::Int8Static) x = activations_.rounded(x, plan_.inputRange(weight_, layer));
    writer_.setInput(node, 0, x);
    const bool givesIntegers =
        plan_.settings.forms == QuantizedForms::Cpu || plan_.settings.forms == QuantizedForms::Enclosed;
    if (givesIntegers && choice_.scheme == Scheme::Int8Static && layer.role == Role::Convolution) quantizeBias(node);
  }

  void quantizeBias(Node* node) {
    const Value* bias = node->input(2);
    const Ints dims{static_cast<int64_t>(matrix_.rows())};
    if (!bias || !bias->constant() || bias->tensor->dims != dims) return;
    std::vector<double> codes = bias->tensor->load().toDoubles();
    std::vector<float> scales = choice_.rowScales;
    for (size_t row = 0; row < scales.size(); ++row) {
      scales[row] *= ActivationWriter::scaleOf(node->input(0));
      codes[row] = std::nearbyint(codes[row] / scales[row]);
    }
    Value* stored = writer_.constant(makeTensor(Array::fromDoubles(ElementType::Int32, dims, codes)), bias->name);
    writer_.setInput(
        node, 2, writer_.op("DequantizeLinear", {stored, writer_.floats(scales, dims)}, {count("axis", 0)}, kSingle));
  }

  /// The node that does a layer's work has its name.
  static Value* named(Value* result, const Node& layer) {
    result->producer()->name = layer.name;
    return result;
  }

  Value* gatherRows(const Node& node) {
    Value* codes = named(writer_.op("Gather", {codes_, node.input(1)}), node);
    Value* scales = writer_.op("Gather", {rowScales({static_cast<int64_t>(matrix_.rows()), 1}), node.input(1)});
    return writer_.op("Mul", {writer_.cast(codes, kSingle), scales});
  }

  Value* gatherBlocks(const Node& node) {
    Attributes attributes{count("block_size", choice_.grid.block), count("gather_axis", 0), count("quantize_axis", 1)};
    if (choice_.grid.bits != 4) attributes.push_back(count("bits", 8));
    const ElementType type = node.output()->element();
    return named(writer_.vendorOp("GatherBlockQuantized",
                                  {codes_, node.input(1), writer_.cast(scales_, type), zeroPoints_}, attributes, type),
                 node);
  }

  Value* multiplyBlocks(const Node& node) {
    // 4 lets the runtime round the input to 8 bits, block by block.
    constexpr size_t kAccuracyLevel = 4;
    const Grid& grid = choice_.grid;
    Value* x = withoutFactors(node.input(0));
    // With its optimizer off, ONNX Runtime gives zeros for constant codes whose scales come from a Cast.
    // Behind a Reshape, the codes become constant when the scales do.
    const Ints sizes{scales_->tensor->dims[0], scales_->tensor->dims[1],
                     static_cast<int64_t>(grid.block) * grid.bits / 8};
    Value* codes = writer_.op("Reshape", {codes_, writer_.ints(sizes)});
    Attributes attributes{count("K", matrix_.columns()),
                          count("N", matrix_.rows()),
                          {"bits", int64_t{grid.bits}},
                          count("block_size", grid.block)};
    if (plan_.settings.forms == QuantizedForms::Cpu) attributes.push_back(count("accuracy_level", kAccuracyLevel));
    return named(
        writer_.vendorOp("MatMulNBits", {x, codes, writer_.cast(scales_, x->element()), zeroPoints_}, attributes),
        node);
  }

  Value* multiplyIntegers(const Layer& layer, const Node& node, Value* bias) {
    Value* x = withoutFactors(writer_.cast(node.input(0), kSingle));
    Value* codes = matrix_.isTransposed ? codes_ : writer_.op("Transpose", {codes_});
    Value* scales = rowScales({static_cast<int64_t>(matrix_.rows())});
    if (choice_.scheme == Scheme::Int8Dynamic) {
      return named(writer_.vendorOp("DynamicQuantizeMatMul", {x, codes, scales, nullptr, bias}), node);
    }
    const Values input = activations_.quantize(x, plan_.inputRange(weight_, layer));
    return named(writer_.vendorOp("MatMulIntegerToFloat", {input[0], codes, input[1], scales, input[2], nullptr, bias},
                                  {}, kSingle),
                 node);
  }

  /// A vector that the product itself can add. `result` moves on to the Add that it comes from.
  Value* takeBias(const Node& node, Value*& result) const {
    const auto fits = [this](const Value* bias) {
      return bias && bias->constant() && bias->element() == kSingle &&
             bias->tensor->dims == Ints{static_cast<int64_t>(matrix_.rows())};
    };
    if (node.is("Gemm")) {
      const bool isPlain = node.floatAttribute("alpha", 1) == 1 && node.floatAttribute("beta", 1) == 1;
      return isPlain && fits(node.input(2)) ? node.input(2) : nullptr;
    }
    if (!result->hasOneUse() || result->isOutput()) return nullptr;
    const auto [next, index] = result->uses()[0];
    if (!next->is("Add") || next->graph() != node.graph() || !fits(next->input(1 - index))) return nullptr;
    result = next->output();
    return next->input(1 - index);
  }

  /// What a Gemm does after its product, but for a bias that is `added` already.
  Value* finishGemm(const Node& node, Value* product, const Value* added) {
    const auto times = [&](Value* x, std::string_view name) {
      const float factor = node.floatAttribute(name, 1);
      return factor == 1 ? x : writer_.op("Mul", {x, writer_.floats({&factor, 1}, {}, x->element())});
    };
    product = times(product, "alpha");
    return node.input(2) && !added ? writer_.op("Add", {product, times(node.input(2), "beta")}) : product;
  }

  const Plan& plan_;
  const WeightPlan& weight_;
  const WeightMatrix& matrix_;
  const Choice& choice_;
  GraphWriter& writer_;
  ActivationWriter& activations_;
  std::string name_;
  Ints dims_;
  Value* codes_ = nullptr;
  Value* scales_ = nullptr;
  Value* zeroPoints_ = nullptr;
  /// Not null if the layers read floats.
  Value* floats_ = nullptr;
};

}  // namespace

void writeWeight(const Plan& plan, const WeightPlan& weight, std::span<Node* const> twins, GraphWriter& writer,
                 ActivationWriter& activations) {
  if (weight.choice().scheme != Scheme::Float) WeightWriter(plan, weight, writer, activations).write(twins);
}

}  // namespace netlathe::quantize
