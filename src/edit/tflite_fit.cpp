#include "edit/tflite_fit.h"

#include <algorithm>
#include <cmath>

#include "analysis/inference.h"
#include "analysis/stated_types.h"
#include "base/text.h"
#include "edit/demands.h"
#include "edit/misfit.h"
#include "ir/clone.h"
#include "ops/tflite/dialect.h"
#include "ops/tflite/layout.h"

namespace netlathe {
namespace {

constexpr std::string_view kTfliteComparisons = "EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL NOT_EQUAL";

/// The operand whose elements it works on.
const Value* dataOperand(const Node& node) {
  return node.input(node.is("TRANSPOSE_CONV") ? 2 : size_t{node.isAnyOf("FILL SELECT SELECT_V2 SPLIT")});
}

/// TFLite's signatures say nothing of element types.
bool mixesStatedTypes(const Node& node) {
  if (!node.op().definition->infer || !dataOperand(node) || !node.output()) return false;
  const bool compares = hasWord(kTfliteComparisons, node.op().type);
  if (!compares && choosesResultType(node)) return false;
  const ElementType element = dataOperand(node)->element();
  const ElementType result = node.output()->element();
  const auto differs = [element](const Value* each) { return each && each->element() != element; };
  if (node.has(kBroadcasting) && std::ranges::any_of(node.inputs().subspan(size_t{node.is("SELECT_V2")}), differs)) {
    return true;
  }
  if (compares) return result != ElementType::Bool;
  if (node.is("SOFTMAX") && element == ElementType::Int8 && result == ElementType::Int16) return false;
  if (node.is("EMBEDDING_LOOKUP")) return !isFloat(result) && result != node.input(1)->element();
  if (!node.op().definition->multiplyAdds) return std::ranges::any_of(node.outputs(), differs);
  const Value* bias = node.input(node.is("TRANSPOSE_CONV") ? 3 : 2);
  const ElementType weights = node.input(1)->element();
  if (bias && isFloat(bias->element()) != isFloat(element)) return true;
  if (isFloat(element)) return !isFloat(result);
  if (isFloat(weights) || isSigned(weights) != isSigned(element)) return true;
  if (bias && bias->element() == ElementType::Int64 && element != ElementType::Int16) return true;
  return node.isAnyOf("FULLY_CONNECTED BATCH_MATMUL") ? isFloat(result) : result != element;
}

/// The option that must hold a count, and that count.
std::optional<std::pair<std::string_view, size_t>> countingOption(const Node& node) {
  if (node.is("PACK")) return {{"values_count", node.inputs().size()}};
  if (node.is("UNPACK")) return {{"num", node.outputs().size()}};
  if (node.isAnyOf("SPLIT SPLIT_V")) return {{"num_splits", node.outputs().size()}};
  return std::nullopt;
}

/// The option that must name the element type of the result.
std::string_view typeOption(const Node& node) {
  return node.isAnyOf("ARG_MAX ARG_MIN") ? "output_type" : node.is("SHAPE") ? "out_type" : "";
}

/// In TFLite's schema.
int64_t numberOfIndexType(const Node& node) { return node.output()->element() == ElementType::Int64 ? 4 : 2; }

bool haveOtherTypes(std::span<Value* const> a, std::span<Value* const> b) {
  return !std::ranges::equal(a, b,
                             [](const Value* x, const Value* y) { return x && y && !contradict(x->type, y->type); });
}

/// A subgraph states the types that it takes and gives, and an edit of its caller does not change them.
std::string findUnfitCall(const Model& model, const Node& node) {
  if (!node.isAnyOf("IF WHILE")) return {};
  const bool isLoop = node.is("WHILE");
  const std::vector<Graph*> graphs = tflite::subgraphsOf(model);
  const auto operands = node.inputs().subspan(isLoop || node.inputs().empty() ? 0 : 1);
  for (const std::string_view role : splitWords(isLoop ? "cond body" : "then else")) {
    const int64_t index = node.intAttribute(cat(role, "_subgraph_index"), 0);
    const Graph* graph = index > 0 && index < std::ssize(graphs) ? graphs[static_cast<size_t>(index)] : nullptr;
    if (!graph || graph == node.graph()) return cat("cannot have ", index, " as its ", role, "_subgraph_index");
    const bool givesOthers = role == "cond"
                                 ? graph->outputs().size() != 1 || graph->outputs()[0]->element() != ElementType::Bool
                                 : haveOtherTypes(graph->outputs(), node.outputs());
    if (givesOthers || haveOtherTypes(graph->inputs(), operands)) {
      return cat("cannot take ", describeOperands(node), ": its subgraph '", role, "' takes or gives other types");
    }
  }
  return {};
}

std::string findUnfitOption(const Node& node) {
  if (const auto count = countingOption(node)) {
    if (std::cmp_not_equal(node.intAttribute(count->first, 0), count->second)) {
      return cat("must have ", count->second, " as its ", count->first);
    }
  }
  if (const std::string_view option = typeOption(node); !option.empty()) {
    const int64_t wanted = numberOfIndexType(node);
    if (node.intAttribute(option, 0) != wanted) return cat("must have ", wanted, " as its ", option);
  }
  const std::string_view activation = node.stringAttribute("fused_activation_function", "NONE");
  const bool takesNone = node.isAnyOf("CONCATENATION L2_NORMALIZATION");
  if (activation != "NONE" && (takesNone || !activation.starts_with("RELU"))) {
    return cat("cannot have ", quote(activation), " as its fused_activation_function");
  }
  return {};
}

/// The kernel adds the bias to the sum of products as it is stored.
bool hasBiasOfAnotherScale(const Node& node) {
  const Value* bias = node.op().definition->multiplyAdds ? node.input(node.is("TRANSPOSE_CONV") ? 3 : 2) : nullptr;
  if (!bias || !bias->type.quantization) return false;
  const auto& input = dataOperand(node)->type.quantization;
  const auto& weights = node.input(1)->type.quantization;
  if (!input || !weights || input->scales.empty() || weights->scales.empty()) return false;
  const Floats& scales = bias->type.quantization->scales;
  constexpr double kRounding = 1e-3;
  return !scales.empty() && std::abs((double{input->scales[0]} * weights->scales[0] / scales[0]) - 1) > kRounding;
}

bool hasQuantization(const Value& value, const Quantization& wanted) {
  const Quantization* stated = value.type.quantization.get();
  return stated && stated->scales == wanted.scales && stated->zeroPoints == wanted.zeroPoints;
}

std::string findUnfitQuantization(const Node& node) {
  if (hasBiasOfAnotherScale(node)) return "would have a bias whose scale is not that of its input times its weights'";
  const bool isQuantized = dataOperand(node) && dataOperand(node)->type.quantization && !choosesResultType(node);
  for (const Value* result : node.outputs()) {
    if (isQuantized && result && elementBits(result->element()) <= 16 && isInteger(result->element()) &&
        !result->type.quantization) {
      return "has a result whose scale must be stated";
    }
  }
  const auto wanted = demandedQuantization(node);
  if (!wanted || wanted->scales.size() != 1) return {};
  Values bound(node.outputs().begin(), node.outputs().end());
  if (node.isAnyOf("CONCATENATION PACK MAXIMUM MINIMUM"))
    bound.insert(bound.end(), node.inputs().begin(), node.inputs().end());
  if (node.is("PADV2")) bound.push_back(node.input(2));
  for (const Value* value : bound) {
    if (!value || hasQuantization(*value, *wanted)) continue;
    return cat("needs ", quote(value->name), " to have the scale ", wanted->scales[0], " and the zero point ",
               join(wanted->zeroPoints));
  }
  return {};
}

}  // namespace

bool choosesResultType(const Node& node) {
  return node.isOpaque() || !node.op().definition->infer || node.has(kQuantizes) || node.has(kReadsShapeOnly) ||
         node.isAnyOf("ARG_MAX ARG_MIN CAST") || hasWord(kTfliteComparisons, node.op().type);
}

std::shared_ptr<const Quantization> demandedQuantization(const Node& node) {
  const Value* data = node.isOpaque() ? nullptr : dataOperand(node);
  if (!data || !data->type.quantization || !isInteger(data->element()) || !node.output()) return nullptr;
  const bool keeps =
      node.has(kMovesData) || node.isAnyOf(
                                  "AVERAGE_POOL_2D MAX_POOL_2D MAXIMUM MINIMUM REDUCE_MAX REDUCE_MIN "
                                  "RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND");
  // Only this kernel rescales its operands.
  if (node.is("CONCATENATION") && data->element() == ElementType::Uint8) return nullptr;
  if (keeps) return data->type.quantization;

  const auto fixed = [](float scale, int64_t zero) {
    return std::make_shared<const Quantization>(Quantization{{scale}, {zero}});
  };
  const bool isWide = node.output()->element() == ElementType::Int16;
  const IntegerRange range =
      integerRange(isInteger(node.output()->element()) ? node.output()->element() : data->element());
  if (node.isAnyOf("SOFTMAX LOGISTIC TANH") && data->element() == ElementType::Int16) return fixed(0x1p-15F, 0);
  if (node.isAnyOf("SOFTMAX LOGISTIC")) return fixed(isWide ? 0x1p-16F : 0x1p-8F, range.min);
  if (node.isAnyOf("TANH L2_NORMALIZATION")) return fixed(0x1p-7F, range.min + 128);
  return node.is("LOG_SOFTMAX") ? fixed(0x1p-4F, range.max) : nullptr;
}

void completeOptions(Node& node) {
  const auto offer = [&node](std::string_view name, AttributeValue value) {
    if (!node.attribute(name)) node.attributes.push_back({std::string(name), std::move(value)});
  };
  if (const auto count = countingOption(node)) offer(count->first, static_cast<int64_t>(count->second));
  if (node.is("SOFTMAX")) offer("beta", 1.0F);
  if (const std::string_view option = typeOption(node); !option.empty() && isInteger(node.output()->element())) {
    offer(option, numberOfIndexType(node));
  }
}

std::string findStatedMisfit(const Model& model, const Node& node) {
  for (const Value* result : node.outputs()) {
    if (result && !result->declaration && choosesResultType(node)) return "has a result whose type must be stated";
  }
  if (node.isOpaque()) return {};
  if (std::string misfit = findUnmetDemand(node, tfliteDemands()); !misfit.empty()) return misfit;
  for (const Value* result : node.outputs()) {
    if (result && (result->element() == ElementType::Undefined || (!result->declaration && !result->shape()))) {
      return cat("has a result whose type must be stated, or cannot take ", describeOperands(node));
    }
  }
  if (mixesStatedTypes(node)) {
    return cat("cannot make ", elementName(node.output()->element()), " of ", describeOperands(node));
  }
  std::string misfit = findUnfitOption(node);
  if (misfit.empty()) misfit = findBrokenTie(node, tfliteTies());
  if (misfit.empty()) misfit = findUnfitCall(model, node);
  return misfit.empty() ? findUnfitQuantization(node) : misfit;
}

std::string findMisfitAtStoredSizes(const Model& model) {
  if (std::ranges::all_of(model.mainGraph()->inputs(),
                          [](const Value* input) { return input->type.staticShape().has_value(); }))
    return {};
  const std::unique_ptr<Model> copy = cloneModel(model);
  for (Value* input : copy->mainGraph()->inputs()) {
    const Type type = statedType(*input);
    if (!type.shape) continue;
    const Dims sizes = toDims(tflite::storedShape(*input, tflite::tensorNotes(*input)));
    input->declaration = std::make_shared<const Declaration>(Declaration{declare(Type::tensor(type.element, sizes))});
  }
  inferModel(*copy);
  for (const Node* node : copy->mainGraph()->nodes()) {
    const std::string misfit = findMisfit(*copy, *node);
    if (!misfit.empty()) return cat("at the sizes that the file stores, ", node->describe(), ' ', misfit);
  }
  return {};
}

}  // namespace netlathe
