// The reverse of the fusions, one rule for each operator.

#include "passes/onnx/decompose/decompose.h"

#include <array>
#include <numbers>
#include <utility>

#include "base/text.h"
#include "kernels/cast.h"
#include "ops/onnx/accessors.h"
#include "passes/onnx/affine.h"
#include "passes/onnx/build.h"
#include "passes/onnx/clamp.h"
#include "passes/onnx/decompose/formula.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr int64_t kMaxParts = 256;

bool decomposeRelu(const Node& node, Patch& patch) {
  // Before version 8, Max does not broadcast.
  return patch.versionOf("Max") >= 8 && spellOut(node, patch, Formula(patch, node)("Max(x, 0)"));
}

bool decomposeSigmoid(const Node& node, Patch& patch) {
  return spellOut(node, patch, Formula(patch, node)("Div(1, Add(1, Exp(Neg(x))))"));
}

bool decomposeHardSigmoid(const Node& node, Patch& patch) {
  Formula formula(patch, node);
  formula.number("a", node.floatAttribute("alpha", 0.2F)).number("b", node.floatAttribute("beta", 0.5F));
  Value* line = formula("Add(Mul(x, #a), #b)");
  return line && spellOut(node, patch, clamped(patch, {line, 0, 1}));
}

bool decomposeHardSwish(const Node& node, Patch& patch) {
  Value* gate = patch.op("HardSigmoid", {node.input(0)}, {{"alpha", 1.0F / 6}, {"beta", 0.5F}});
  return spellOut(node, patch, patch.op("Mul", {node.input(0), gate}));
}

bool decomposeLeakyRelu(const Node& node, Patch& patch) {
  return spellOut(
      node, patch,
      Formula(patch, node).number("a", node.floatAttribute("alpha", 0.01F))("Sub(Relu(x), Mul(Relu(Neg(x)), #a))"));
}

/// In the form that cannot overflow.
bool decomposeSoftplus(const Node& node, Patch& patch) {
  return spellOut(node, patch, Formula(patch, node)("Add(Relu(x), Log(Add(1, Exp(Neg(Abs(x))))))"));
}

bool decomposeMish(const Node& node, Patch& patch) {
  return spellOut(node, patch, Formula(patch, node)("Mul(x, Tanh(Softplus(x)))"));
}

bool decomposeSwish(const Node& node, Patch& patch) {
  const float alpha = node.floatAttribute("alpha", 1);
  return spellOut(
      node, patch,
      Formula(patch, node).number("a", alpha)(alpha == 1 ? "Mul(x, Sigmoid(x))" : "Mul(x, Sigmoid(Mul(x, #a)))"));
}

bool decomposeGelu(const Node& node, Patch& patch) {
  Formula formula(patch, node);
  formula.number("root2", std::numbers::sqrt2).number("c", std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
  const bool isApproximate = node.stringAttribute("approximate", "none") == "tanh";
  formula.let("s", formula(isApproximate ? "Tanh(Mul(Add(x, Mul(Pow(x, 3), 0.044715)), #c))" : "Erf(Div(x, #root2))"));
  return spellOut(node, patch, formula("Mul(Mul(x, Add(s, 1)), 0.5)"));
}

bool decomposeCelu(const Node& node, Patch& patch) {
  return spellOut(node, patch,
                  Formula(patch, node).number("a", node.floatAttribute("alpha", 1))("Mul(Elu(Div(x, #a)), #a)"));
}

bool decomposeGate(const Node& node, Patch& patch) {
  Value* gate = patch.op(node.is("GeGLU") ? "Gelu" : "Swish", {node.input(0)}, node.attributes);
  return spellOut(node, patch, patch.op("Mul", {gate, node.input(1)}));
}

/// Near 0, where adding or taking 1 would cost digits, four terms of the series are more precise.
bool decomposeNearOne(const Node& node, Patch& patch) {
  const ElementType type = computingType(node.input(0)->element());
  Formula formula(patch, type);
  formula.let("x", converted(patch, node.input(0), type)).number("near", type == ElementType::Float64 ? 0.001 : 0.03);
  formula(node.is("Log1p") ? "far = Log(Add(x, 1)); rest = Add(Mul(x, Sub(Div(1, 3), Mul(x, 0.25))), -0.5)"
                           : "far = Sub(Exp(x), 1); rest = Add(Mul(x, Add(Div(1, 6), Div(x, 24))), 0.5)");
  Value* y = formula("Where(Less(Abs(x), #near), Mul(x, Add(Mul(x, rest), 1)), far)");
  return spellOut(node, patch, converted(patch, y, node.input(0)->element()));
}

bool decomposeCausalConv(const Node& node, Patch& patch) {
  const auto sizes = node.input(1)->type.staticShape();
  const int64_t dilation = node.intAttribute("dilation", 1);
  if (!sizes || sizes->size() != 3 || sizes->back() < 1 || dilation < 1) return false;
  const auto history = ((Dim(sizes->back()) - 1) * dilation).asNumber();
  if (!history) return false;
  Value* padded = node.input(3) ? concat(patch, {node.input(3), node.input(0)}, 2)
                                : patch.op("Pad", {node.input(0), patch.ints({0, 0, *history, 0, 0, 0})});
  Value* y = patch.op("Conv", {padded, node.input(1), node.input(2)},
                      {{"group", sizes->front()}, {"dilations", Ints{dilation}}});
  const std::string_view activation = node.stringAttribute("activation", "none");
  if (!hasWord("none silu swish", activation)) return false;
  if (activation != "none") y = Formula(patch, node).let("y", y)("Mul(y, Sigmoid(y))");
  const ConstantSlice kept{2, -*history, *history == 0 ? 0 : kToTheEnd};
  return spellOutAll(node, patch, {y, slice(patch, padded, {&kept, 1})});
}

/// With open sizes, a target would lack more of what takes its place.
bool decomposeFixedTriangle(const Node& node, Patch& patch) {
  const Dims* sizes = node.input(0)->shape();
  return sizes && sizes->size() >= 2 && toNumbers(std::span(*sizes).last(2)) && decomposeTriangle(node, patch);
}

bool decomposeVectorNorm(const Node& node, Patch& patch) {
  const auto axes = reducedAxes(node);
  if (!axes || !isFloat(node.input(0)->element())) return false;
  Formula formula(patch, node);
  const bool isLength = node.is("ReduceL2");
  formula.let("sum", reduce(patch, "ReduceSum", formula(isLength ? "Mul(x, x)" : "Abs(x)"), *axes,
                            node.intAttribute("keepdims", 1) == 1));
  return spellOut(node, patch, formula(isLength ? "Sqrt(sum)" : "sum"));
}

/// Targets have depthwise convolutions as an operator of their own, so those stay.
bool decomposeGroupedConv(const Node& node, Patch& patch) {
  const int64_t groups = node.intAttribute("group", 1);
  const Tensor* weight = node.input(1)->constant();
  if (groups < 2 || groups > kMaxParts || !weight || weight->dims.size() < 3 || weight->dims[1] < 2 ||
      weight->dims[0] % groups != 0 || (node.input(2) && !node.input(2)->constant())) {
    return false;
  }
  const Node* inputs = split(patch, node.input(0), 1, Ints(static_cast<size_t>(groups), weight->dims[1]));
  const int64_t rows = weight->dims[0] / groups;
  Values parts;
  for (int64_t group = 0; group < groups; ++group) {
    Values operands{inputs->output(static_cast<size_t>(group))};
    for (const Value* stored : node.inputs().subspan(1)) {
      if (stored) operands.push_back(patch.constant(slicedTensor(stored->tensor, 0, group * rows, (group + 1) * rows)));
    }
    parts.push_back(patch.op("Conv", std::move(operands), withoutAttribute(node.attributes, "group")));
  }
  patch.allowMoreData();
  return spellOut(node, patch, concat(patch, std::move(parts), 1));
}

bool decomposeBatchNorm(const Node& node, Patch& patch) {
  const auto affine = matchAffine(node);
  patch.allowMoreData();
  return affine && spellOut(node, patch, buildAffine(patch, *affine));
}

bool decomposeExpand(const Node& node, Patch& patch) {
  const Dims* from = node.input(0)->shape();
  const Dims* to = node.output()->shape();
  if (!from || !to || from->size() != to->size() || !isCommonFloat(node.output()->element())) return false;
  Ints repeats;
  for (size_t axis = 0; axis < to->size(); ++axis) {
    const bool stays = (*from)[axis] == (*to)[axis];
    if (!stays && ((*from)[axis] != 1 || !(*to)[axis].isNumber())) return false;
    repeats.push_back(stays ? 1 : (*to)[axis].number());
  }
  return patch.replace(node.output(), patch.op("Tile", {node.input(0), patch.ints(repeats)}));
}

bool decomposeFill(const Node& node, Patch& patch) {
  const auto fill = fillOf(node.output());
  if (!fill ||
      !(isCommonFloat(fill->type()) || fill->type() == ElementType::Int32 || fill->type() == ElementType::Bool)) {
    return false;
  }
  return patch.replace(node.output(), patch.op("Expand", {patch.constant(fill->reshaped({})), node.input(0)}));
}

constexpr Rule reverseOf(std::string_view undoes, std::string_view name, std::string_view op, std::string_view identity,
                         bool (*apply)(const Node&, Patch&)) {
  return {name, Exactness::Rounding, identity, op, apply, 0, true, false, undoes};
}

constexpr std::array kDecomposeRules{
    reverseOf("max-to-relu", "decompose-relu", "Relu", "Relu(x) = Max(x, 0)", decomposeRelu),
    reverseOf("fuse-sigmoid", "decompose-sigmoid", "Sigmoid", "Sigmoid(x) = 1 / (1 + Exp(-x))", decomposeSigmoid),
    reverseOf("fuse-hard-sigmoid fuse-hard-swish", "decompose-hard-sigmoid", "HardSigmoid",
              "HardSigmoid(x) = Clip(a * x + b, 0, 1)", decomposeHardSigmoid),
    reverseOf("fuse-hard-swish", "decompose-hard-swish", "HardSwish", "HardSwish(x) = x * HardSigmoid(x)",
              decomposeHardSwish),
    reverseOf("fuse-leaky-relu", "decompose-leaky-relu", "LeakyRelu", "LeakyRelu(x) = Relu(x) - a * Relu(-x)",
              decomposeLeakyRelu),
    reverseOf("fuse-softplus", "decompose-softplus", "Softplus", "Softplus(x) = Relu(x) + Log(1 + Exp(-|x|))",
              decomposeSoftplus),
    reverseOf("fuse-mish", "decompose-mish", "Mish", "Mish(x) = x * Tanh(Softplus(x))", decomposeMish),
    reverseOf("fuse-swish", "decompose-swish", "Swish", "Swish(x) = x * Sigmoid(a * x)", decomposeSwish),
    reverseOf("fuse-gelu", "decompose-gelu", "Gelu", "Gelu becomes its formula with Erf or Tanh", decomposeGelu),
    reverseOf("fuse-softmax", "decompose-softmax", "Softmax", "Softmax is Exp(x - max) divided by its sum",
              decomposeSoftmax),
    reverseOf("log-softmax", "decompose-log-softmax", "LogSoftmax", "LogSoftmax is x - max less the Log of that sum",
              decomposeSoftmax),
    reverseOf("vector-norm", "decompose-reduce-l1", "ReduceL1", "ReduceL1 is a sum of magnitudes", decomposeVectorNorm),
    reverseOf("vector-norm", "decompose-reduce-l2", "ReduceL2", "ReduceL2 is the root of a sum of squares",
              decomposeVectorNorm),
    reverseOf("fuse-layer-norm", "decompose-layer-norm", "LayerNormalization",
              "LayerNormalization is (x - mean) / Sqrt(variance + e) * g + b", decomposeLayerNorm),
    reverseOf("fuse-instance-norm layer-norm-by-rows", "decompose-instance-norm", "InstanceNormalization",
              "So is InstanceNormalization, for each channel", decomposeInstanceNorm),
    reverseOf("fuse-rms-norm", "decompose-rms-norm", "RMSNormalization",
              "RMSNormalization is x / Sqrt(mean square + e) * g", decomposeLayerNorm),
    reverseOf("fuse-group-norm", "decompose-group-norm", "GroupNormalization",
              "GroupNormalization is InstanceNormalization of the groups", decomposeGroupNorm),
    reverseOf("fuse-rotary-embedding", "decompose-rotary-embedding", "RotaryEmbedding",
              "RotaryEmbedding turns pairs of elements in each head", decomposeRotation),
    reverseOf("fuse-attention fuse-cached-attention", "decompose-attention", "Attention",
              "Attention is two MatMuls and a Softmax, with its masks and its cache", decomposeAttention),
    reverseOf("matmul-add transpose-into-gemm", "decompose-gemm", "Gemm",
              "Gemm is a MatMul with its Transposes, factors and Add", decomposeGemm),
    reverseOf("grouped-conv", "decompose-grouped-conv", "Conv",
              "A grouped Conv that is not depthwise is a Split, Convs and a Concat", decomposeGroupedConv),
    reverseOf("scale-chain", "decompose-batch-norm", "BatchNormalization",
              "BatchNormalization at inference is a Mul and an Add", decomposeBatchNorm),
    reverseOf("", "decompose-celu", "Celu", "Celu(x) = a * Elu(x / a)", decomposeCelu),
    reverseOf("", "decompose-geglu", "GeGLU", "GeGLU(a, b) = Gelu(a) * b", decomposeGate),
    reverseOf("", "decompose-swiglu", "SwiGLU", "SwiGLU(a, b) = Swish(a) * b", decomposeGate),
    reverseOf("", "decompose-log1p", "Log1p", "Log1p(x) = Log(x + 1), or its series near 0", decomposeNearOne),
    reverseOf("", "decompose-expm1", "Expm1", "Expm1(x) = Exp(x) - 1, or its series near 0", decomposeNearOne),
    reverseOf("", "decompose-causal-conv", "CausalConvWithState",
              "CausalConvWithState is a depthwise Conv of the state and the input", decomposeCausalConv),
    Rule{"decompose-trilu", Exactness::Exact, "Trilu of known sizes is a Where", "Trilu", decomposeFixedTriangle, 0,
         true},
    Rule{"decompose-expand", Exactness::Exact, "An Expand of axes of size 1 to known sizes is a Tile", "Expand",
         decomposeExpand, 0, true},
    Rule{"decompose-fill", Exactness::Exact, "ConstantOfShape is an Expand of its value", "ConstantOfShape",
         decomposeFill, 0, true},
};

}  // namespace

bool decomposeGemm(const Node& node, Patch& patch) {
  const auto operand = [&](size_t index, std::string_view flag) {
    Value* x = node.input(index);
    // From version 29 on, operand 0 may have any rank.
    const size_t rank = x->rank().value_or(index == 0 && node.version() >= 29 ? 0 : 2);
    if (node.intAttribute(flag, 0) == 0 || rank == 1) return x;
    Ints order = countingInts(rank);
    if (rank > 1) std::swap(order[rank - 2], order[rank - 1]);
    return rank > 1 ? transpose(patch, x, order) : nullptr;
  };
  const float alpha = node.floatAttribute("alpha", 1);
  const float beta = node.floatAttribute("beta", 1);
  Formula formula(patch, node);
  formula.let("a", operand(0, "transA"))
      .let("b", operand(1, "transB"))
      .let("c", node.input(2))
      .number("alpha", alpha)
      .number("beta", beta);
  formula.let("p", formula(alpha == 1 ? "MatMul(a, b)" : "Mul(MatMul(a, b), #alpha)"));
  const std::string_view sum = beta == 1 ? "Add(p, c)" : "Add(p, Mul(c, #beta))";
  return isFloat(node.output()->element()) && spellOut(node, patch, formula(node.input(2) && beta != 0 ? sum : "p"));
}

bool decomposeTriangle(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  if (!isReal(x->element())) return false;
  Formula places(patch, ElementType::Int64);
  places.let("column", positionsAlong(patch, x, -1)).let("edge", withUnitAxes(patch, positionsAlong(patch, x, -2), 1));
  if (node.input(1)) places.let("k", node.input(1))("column = Sub(column, k)");
  Value* outside = places(node.intAttribute("upper", 1) != 0 ? "Less(column, edge)" : "Greater(column, edge)");
  return spellOut(node, patch,
                  x->element() == ElementType::Bool ? patch.op("And", {x, patch.op("Not", {outside})})
                                                    : patch.op("Where", {outside, patch.scalar(x->element(), 0), x}));
}

}  // namespace onnx

constinit const Pass kDecomposePass{.name = "decompose",
                                    .summary = "Spells operators out in plainer ones, for a target that lacks them",
                                    .rules = onnx::kDecomposeRules,
                                    .dialect = "onnx"};

}  // namespace netlathe
