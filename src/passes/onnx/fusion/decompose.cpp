// The reverse of the fusions, one rule for each operator.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>

#include "ops/onnx/accessors.h"
#include "passes/onnx/affine.h"
#include "passes/onnx/build.h"
#include "passes/onnx/clamp.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pattern.h"
#include "passes/passes.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

constexpr int64_t kMaxParts = 256;

/// Writes formulas over named values and numbers, in one element type.
class Formula {
 public:
  Formula(Patch& patch, ElementType type) : patch_(patch), type_(type) {}
  /// With operand 0 as `x`.
  Formula(Patch& patch, const Node& node) : Formula(patch, node.input(0)->element()) { let("x", node.input(0)); }

  Formula& let(std::string_view name, Value* value) {
    names_.bindings.push_back({name, value});
    return *this;
  }
  Formula& number(std::string_view name, double number) {
    names_.bindings.push_back({name, nullptr, number});
    return *this;
  }
  Value* operator()(std::string_view expression) const { return build(patch_, expression, names_, type_); }

 private:
  Patch& patch_;
  ElementType type_;
  Match names_;
};

bool spellOut(const Node& node, Patch& patch, Value* result) {
  const auto isRead = [](const Value* other) { return other && other->isUsed(); };
  patch.allowMoreNodes();
  return std::ranges::none_of(node.outputs().subspan(1), isRead) && patch.replace(node.output(), result);
}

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

/// From the axis in the node's attribute to the last; empty if the rank is unknown.
Ints trailingAxes(const Node& node, int64_t fallback) {
  const auto rank = node.input(0)->rank();
  const auto first = rank ? checkedAxis(node.intAttribute("axis", fallback), *rank) : std::nullopt;
  Ints axes(first ? *rank - *first : 0);
  std::iota(axes.begin(), axes.end(), static_cast<int64_t>(first.value_or(0)));
  return axes;
}

bool decomposeSoftmax(const Node& node, Patch& patch) {
  const Ints axes = node.version() < 13 ? trailingAxes(node, 1) : Ints{node.intAttribute("axis", -1)};
  Formula formula(patch, node);
  formula.let("max", reduce(patch, "ReduceMax", node.input(0), axes, true));
  formula.let("d", formula("Sub(x, max)"));
  formula.let("e", formula("Exp(d)"));
  formula.let("sum", reduce(patch, "ReduceSum", formula("e"), axes, true));
  return spellOut(node, patch, formula(node.is("Softmax") ? "Div(e, sum)" : "Sub(d, Log(sum))"));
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

Value* converted(Patch& patch, Value* x, ElementType type) {
  return !x || x->element() == type ? x : patch.op("Cast", {x}, {{"to", static_cast<int64_t>(type)}});
}

/// Squares would overflow in half precision, so it computes in single precision at least.
Value* standardized(Patch& patch, const Node& node, const Ints& axes) {
  const ElementType type =
      node.input(0)->element() == ElementType::Float64 ? ElementType::Float64 : ElementType::Float32;
  Formula formula(patch, type);
  formula.let("x", converted(patch, node.input(0), type)).number("e", node.floatAttribute("epsilon", 1e-5F));
  formula.let("mean", reduce(patch, "ReduceMean", formula("x"), axes, true));
  formula.let("d", formula(node.is("RMSNormalization") ? "x" : "Sub(x, mean)"));
  formula.let("variance", reduce(patch, "ReduceMean", formula("Pow(d, 2)"), axes, true));
  return converted(patch, formula("Div(d, Sqrt(Add(variance, #e)))"), node.output()->element());
}

/// `y` times the node's scale plus its bias, which get `unitAxes` more axes at their end.
bool spellOutScaled(const Node& node, Patch& patch, Value* y, size_t unitAxes) {
  Ints axes(unitAxes);
  std::iota(axes.begin(), axes.end(), 1);
  Formula formula(patch, node.output()->element());
  formula.let("y", y).let("g", unsqueeze(patch, node.input(1), axes)).let("b", unsqueeze(patch, node.input(2), axes));
  return spellOut(node, patch, formula(node.input(2) ? "Add(Mul(y, g), b)" : "Mul(y, g)"));
}

bool decomposeLayerNorm(const Node& node, Patch& patch) {
  return spellOutScaled(node, patch, standardized(patch, node, trailingAxes(node, -1)), 0);
}

bool decomposeInstanceNorm(const Node& node, Patch& patch) {
  const Ints axes = trailingAxes(node, 2);
  return spellOutScaled(node, patch, standardized(patch, node, axes), axes.size());
}

bool decomposeGroupNorm(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  const int64_t groups = node.intAttribute("num_groups", 0);
  if (node.version() < 21 || x->rank() < 2 || groups < 1 || groups > kMaxParts * kMaxParts) return false;
  const auto parameter = [&](double number) {
    return patch.constant(uniformTensor(Array::fromDoubles(x->element(), {}, {&number, 1}), {groups}));
  };
  const std::span<const Dim> sizes = *x->shape();
  Dims grouped{sizes[0], groups, floorDivide(sizes[1], groups)};
  grouped[2] = grouped[2] * product(sizes.subspan(2));
  Value* parts = patch.op("Reshape", {x, patch.ints({0, groups, grouped[2].asNumber().value_or(-1)})});
  Value* normal = patch.op("InstanceNormalization", {parts, parameter(1), parameter(0)},
                           {{"epsilon", node.floatAttribute("epsilon", 1e-5F)}});
  patch.allowMoreData();
  return spellOutScaled(node, patch, patch.op("Reshape", {normal, patch.op("Shape", {x})}), sizes.size() - 2);
}

bool decomposeRotation(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  const int64_t width = x->rank() == 4 ? x->shape()->back().asNumber().value_or(0) : 0;
  const int64_t turned = node.intAttribute("rotary_embedding_dim", 0);
  if (width <= 0 || width % 2 != 0 || (turned != 0 && turned != width) || node.intAttribute("interleaved", 0) != 0)
    return false;
  const auto table = [&](Value* rows) {
    return unsqueeze(patch, node.input(3) ? patch.op("Gather", {rows, node.input(3)}) : rows, {1});
  };
  const Node* halves = split(patch, x, 3, {width / 2, width / 2});
  Formula formula(patch, node);
  formula.let("a", halves->output(0))
      .let("b", halves->output(1))
      .let("cos", table(node.input(1)))
      .let("sin", table(node.input(2)));
  return spellOut(
      node, patch,
      concat(patch, {formula("Sub(Mul(a, cos), Mul(b, sin))"), formula("Add(Mul(a, sin), Mul(b, cos))")}, 3));
}

/// Of the form that fuse-attention makes: no cache, no grouped heads, and a mask that is added.
bool decomposeAttention(const Node& node, Patch& patch) {
  const Value* q = node.input(0);
  Value* mask = node.input(3);
  const auto hasHeadsOfQuery = [q](const Value* each) {
    return each->rank() == 4 && (*each->shape())[1] == (*q->shape())[1];
  };
  const auto isPlain = [](const Attribute& each) {
    return each.name == "scale" || sameAttributeValue(each.value, int64_t{0}) || sameAttributeValue(each.value, 0.0F);
  };
  if (node.inputs().size() > 4 || q->rank() != 4 || !std::ranges::all_of(node.inputs().first(3), hasHeadsOfQuery) ||
      !std::ranges::all_of(node.attributes, isPlain)) {
    return false;
  }
  if (provablyDifferent(q->shape()->back(), node.input(1)->shape()->back())) return false;
  const int64_t width = q->shape()->back().asNumber().value_or(0);
  const double scale = node.floatAttribute("scale", width > 0 ? 1 / std::sqrt(static_cast<float>(width)) : 0);
  const bool spansKeys = !mask || (mask->rank() >= 1 && mask->shape()->back() == (*node.input(1)->shape())[2]);
  if (scale <= 0 || !spansKeys || (mask && mask->element() != q->element())) return false;
  Formula formula(patch, node);
  formula.let("k", transpose(patch, node.input(1), {0, 1, 3, 2}))
      .let("v", node.input(2))
      .let("mask", mask)
      .number("s", scale);
  formula.let("scores", formula("MatMul(Mul(x, #s), k)"));
  return spellOut(node, patch, formula(mask ? "MatMul(Softmax(Add(scores, mask)), v)" : "MatMul(Softmax(scores), v)"));
}

bool decomposeGemm(const Node& node, Patch& patch) {
  const auto operand = [&](size_t index, std::string_view flag) {
    return node.intAttribute(flag, 0) != 0 ? transpose(patch, node.input(index), {1, 0}) : node.input(index);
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
  return {name, Exactness::Rounding, identity, op, apply, 0, true, undoes};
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
              "RotaryEmbedding turns the two halves of each head", decomposeRotation),
    reverseOf("fuse-attention", "decompose-attention", "Attention",
              "Attention without a cache or grouped heads is two MatMuls and a Softmax", decomposeAttention),
    reverseOf("matmul-add transpose-into-gemm", "decompose-gemm", "Gemm",
              "Gemm is a MatMul with its Transposes, factors and Add", decomposeGemm),
    reverseOf("grouped-conv", "decompose-grouped-conv", "Conv",
              "A grouped Conv that is not depthwise is a Split, Convs and a Concat", decomposeGroupedConv),
    reverseOf("scale-chain", "decompose-batch-norm", "BatchNormalization",
              "BatchNormalization at inference is a Mul and an Add", decomposeBatchNorm),
    Rule{"decompose-expand", Exactness::Exact, "An Expand of axes of size 1 to known sizes is a Tile", "Expand",
         decomposeExpand, 0, true},
    Rule{"decompose-fill", Exactness::Exact, "ConstantOfShape is an Expand of its value", "ConstantOfShape",
         decomposeFill, 0, true},
};

}  // namespace
}  // namespace onnx

constinit const Pass kDecomposePass{.name = "decompose",
                                    .summary = "Spells operators out in plainer ones, for a target that lacks them",
                                    .rules = onnx::kDecomposeRules,
                                    .dialect = "onnx"};

}  // namespace netlathe
