#include "inspect/operator_form.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "analysis/summary.h"
#include "base/json.h"
#include "base/text.h"
#include "ops/onnx/dialect.h"
#include "ops/tflite/dialect.h"
#include "ops/tflite/schema.h"

namespace netlathe {
namespace {

#include "inspect/onnx_forms.inc"

/// In the form of the rows for ONNX, for several operators at once. TFLite's schema names no operands.
constexpr const char* kTfliteForms[] = {
    "CONV_2D DEPTHWISE_CONV_2D CONV_3D;1;input filter bias;output;",
    "FULLY_CONNECTED;1;input weights bias;output;",
    "TRANSPOSE_CONV CONV_3D_TRANSPOSE;1;output_shape weights input bias;output;",
    "RESHAPE BROADCAST_TO;1;input shape;output;",
    "TRANSPOSE;1;input permutation;output;",
    "PAD PADV2 MIRROR_PAD;1;input paddings value;output;",
    "SLICE;1;input begin size;output;",
    "STRIDED_SLICE;1;input begin end strides;output;",
    "MEAN SUM REDUCE_PROD REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REVERSE_V2;1;input axes;output;",
    "ARG_MAX ARG_MIN CUMSUM EXPAND_DIMS;1;input axis;output;",
    "RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR;1;input size;output;",
    "GATHER GATHER_ND;1;input indices;output;",
    "SPLIT;1;axis input;outputs;",
    "SPLIT_V;1;input sizes axis;outputs;",
    "PRELU;1;input alpha;output;",
    "TILE;1;input multiples;output;",
    "SELECT SELECT_V2;1;condition x y;output;",
    "FILL;1;shape value;output;",
};

struct Choices {
  /// Empty for all that have the attribute.
  std::string_view operators;
  std::string_view attribute;
  std::string_view words;
  int since = 0;
};

/// ONNX gives these only in prose. The first row that fits counts.
constexpr Choices kOnnxChoices[] = {
    {"", "auto_pad", "NOTSET SAME_UPPER SAME_LOWER VALID"},
    {"BitShift", "direction", "LEFT RIGHT"},
    {"GRU LSTM RNN", "direction", "forward reverse bidirectional"},
    {"GRU LSTM RNN", "activations",
     "Relu Tanh Sigmoid Affine LeakyRelu ThresholdedRelu ScaledTanh HardSigmoid Elu Softsign Softplus"},
    {"DepthToSpace SpaceToDepth", "mode", "DCR CRD"},
    {"Gelu GeGLU", "approximate", "none tanh"},
    {"GridSample", "mode", "linear nearest cubic", 20},
    {"GridSample", "mode", "bilinear nearest bicubic"},
    {"GridSample", "padding_mode", "zeros border reflection"},
    {"Pad", "mode", "constant reflect edge wrap", 19},
    {"Pad", "mode", "constant reflect edge"},
    {"Resize", "mode", "nearest linear cubic", 11},
    {"Resize Upsample", "mode", "nearest linear", 7},
    {"Resize", "coordinate_transformation_mode",
     "half_pixel half_pixel_symmetric pytorch_half_pixel align_corners asymmetric tf_half_pixel_for_nn "
     "tf_crop_and_resize"},
    {"Resize", "nearest_mode", "round_prefer_floor round_prefer_ceil floor ceil"},
    {"Resize", "keep_aspect_ratio_policy", "stretch not_larger not_smaller"},
    {"RoiAlign", "mode", "avg max"},
    {"RoiAlign", "coordinate_transformation_mode", "half_pixel output_half_pixel"},
    {"ScatterElements ScatterND", "reduction", "none add mul max min mean"},
    {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", "reduction", "none sum mean"},
    {"Cast CastLike", "round_mode", "up down nearest"},
    {"TensorScatter", "mode", "linear circular"},
    {"TfIdfVectorizer", "mode", "TF IDF TFIDF"},
    {"ImageDecoder", "pixel_format", "RGB BGR Grayscale"},
    {"StringNormalizer", "case_change_action", "LOWER UPPER NONE"},
    {"CausalConvWithState", "activation", "none silu swish"},
    {"LinearAttention", "update_rule", "linear gated delta gated_delta"},
    {"FusedConv", "activation", "Relu Tanh Sigmoid LeakyRelu Clip HardSigmoid"},
    {"CastMap", "cast_to", "TO_FLOAT TO_STRING TO_INT64"},
    {"CastMap", "map_form", "DENSE SPARSE"},
    {"Normalizer", "norm", "MAX L1 L2"},
    {"", "post_transform", "NONE SOFTMAX LOGISTIC SOFTMAX_ZERO PROBIT"},
    {"", "kernel_type", "LINEAR POLY RBF SIGMOID"},
    {"", "aggregate_function", "SUM AVERAGE MIN MAX"},
};

/// By ONNX's numbers for them.
constexpr std::array<std::string_view, 11> kAttributeKindNames = {
    "other", "float", "int", "string", "tensor", "graphs", "floats", "ints", "strings", "tensors", "graphs"};

struct FormRow {
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  /// Such as "group=1".
  std::vector<std::string_view> defaults;
};

/// The code of a TFLite operator.
std::optional<int32_t> builtinOf(const Operator& op) {
  return op.isStandard ? tflite::builtinCode(op.type) : std::nullopt;
}

const tflite::Field* optionOf(const Operator& op, std::string_view attribute) {
  const std::optional<int32_t> code = builtinOf(op);
  const tflite::Table* options = code ? tflite::optionsOf(tflite::builtins()[static_cast<size_t>(*code)]) : nullptr;
  return options ? options->field(attribute) : nullptr;
}

FormRow formRowOf(const Operator& op) {
  const std::string label = operatorLabel(op);
  FormRow found;
  for (std::string_view row : builtinOf(op) ? std::span<const char* const>(kTfliteForms) : kOnnxForms) {
    const auto next = [&row] {
      const std::string_view part = row.substr(0, row.find(';'));
      row.remove_prefix(std::min(part.size() + 1, row.size()));
      return part;
    };
    if (!hasWord(next(), label)) continue;
    const std::string_view number = next();
    int since = 0;
    std::from_chars(number.data(), number.data() + number.size(), since);
    if (since <= std::max(op.version, 1)) found = {splitWords(next()), splitWords(next()), splitWords(next())};
  }
  return found;
}

Json describeParameters(std::span<const Parameter> parameters, std::span<const std::string_view> names) {
  Json list = Json::array();
  // A signature lists the entries that a variadic parameter demands before it, and the specification does not.
  for (const Parameter& parameter : parameters) {
    const std::string_view name = names.empty() ? "" : names[std::min(list.size(), names.size() - 1)];
    Json& entry = list.emplace_back();
    entry["name"] = name;
    if (parameter.presence == Presence::Optional) entry["optional"] = true;
    if (parameter.presence == Presence::Variadic) entry["repeats"] = true;
  }
  return list;
}

std::string defaultOf(const Operator& op, const FormRow& row, std::string_view attribute) {
  if (const tflite::Field* option = optionOf(op, attribute)) {
    if (option->form != tflite::FieldForm::Scalar) return {};
    const auto names = splitWords(option->enumeration);
    return names.empty() ? cat(int{option->fallback}) : std::string(names[static_cast<size_t>(option->fallback)]);
  }
  const std::string start = cat(attribute, '=');
  for (const std::string_view entry : row.defaults) {
    if (entry.starts_with(start)) return std::string(entry.substr(start.size()));
  }
  return {};
}

std::vector<Operator> resolveAddable(const Model& model) {
  std::vector<Opset> opsets = model.header.opsets;
  for (const std::string_view domain : {onnx::kMachineLearningDomain, onnx::kMicrosoftDomain}) {
    if (model.opsetVersion(domain) == 0) opsets.push_back({std::string(domain), usualOpset(model, domain)});
  }
  std::vector<Operator> operators;
  const auto offer = [&](std::string_view domain, std::string_view type) {
    Operator op{std::string(domain), std::string(type)};
    model.dialect().resolve(op, opsets);
    if (signatureOf(op)) operators.push_back(std::move(op));
  };
  if (&model.dialect() == &tfliteDialect()) {
    for (const tflite::Builtin& builtin : tflite::builtins()) offer("", builtin.name);
    return operators;
  }
  for (const onnx::OperatorEntry& entry : onnx::allOperators()) {
    if (!entry.versions.empty()) offer(entry.domain, entry.name);
  }
  for (const Signature& signature : kVendorSignatures) offer(onnx::kMicrosoftDomain, signature.name);
  return operators;
}

}  // namespace

const Signature* signatureOf(const Operator& op) {
  if (op.signature || op.function || op.domain != onnx::kMicrosoftDomain) return op.signature;
  const auto* found = std::ranges::find(kVendorSignatures, op.type, &Signature::name);
  return found == std::end(kVendorSignatures) ? nullptr : found;
}

std::string_view choicesOf(const Operator& op, std::string_view attribute) {
  if (const tflite::Field* option = optionOf(op, attribute)) return option->enumeration;
  for (const auto& [operators, name, words, since] : kOnnxChoices) {
    if (name == attribute && op.version >= since && (operators.empty() || hasWord(operators, op.type))) return words;
  }
  return {};
}

bool namesElementType(const Operator& op, std::string_view attribute) {
  return op.signature && !builtinOf(op) &&
         hasWord("to dtype output_dtype output_datatype output_type stash_type precision softmax_precision", attribute);
}

std::string_view operandName(const Operator& op, size_t index) {
  const FormRow row = formRowOf(op);
  return index < row.inputs.size() ? row.inputs[index] : "";
}

std::string describeOperator(const Operator& op) {
  const Signature& signature = *signatureOf(op);
  const FormRow row = formRowOf(op);
  Json json;
  json["inputs"] = describeParameters(signature.inputs, row.inputs);
  json["outputs"] = describeParameters(signature.outputs, row.outputs);
  Json& attributes = json["attributes"] = Json::array();
  for (const auto& [name, kind, required] : signature.attributes) {
    const std::string_view kindName = kAttributeKindNames[kind < kAttributeKindNames.size() ? kind : 0];
    Json& entry = attributes.emplace_back();
    entry["name"] = name;
    entry["kind"] = kindName;
    if (required) entry["required"] = true;
    if (const std::string text = defaultOf(op, row, name); !text.empty()) entry["default"] = text;
    if (namesElementType(op, name)) entry["isElementType"] = true;
    if (!kindName.starts_with("string")) continue;
    for (const std::string_view choice : splitWords(choicesOf(op, name))) entry["choices"].push_back(choice);
  }
  return dumpJson(json);
}

Strings addableOperators(const Model& model) {
  Strings labels;
  for (const Operator& op : resolveAddable(model)) labels.push_back(operatorLabel(op));
  return labels;
}

std::string describeOperators(const Model& model) {
  Strings entries;
  for (const Operator& op : resolveAddable(model))
    entries.push_back(cat('"', operatorLabel(op), "\":", describeOperator(op)));
  return cat('{', join(entries, ","), '}');
}

int64_t usualOpset(const Model& model, std::string_view domain) {
  if (&model.dialect() == &tfliteDialect()) return 0;
  if (domain != onnx::kMachineLearningDomain) return int{domain == onnx::kMicrosoftDomain};
  // The standard opsets that were released together with its versions from 2 on.
  constexpr std::array<int64_t, 4> kReleases{11, 16, 20, 21};
  return 1 + std::ranges::count_if(kReleases, [&](int64_t opset) { return opset <= model.opsetVersion(); });
}

}  // namespace netlathe
