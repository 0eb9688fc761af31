// The operators of ai.onnx.ml. Where the specification leaves sizes open, these are ONNX Runtime's.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

template <typename List>
size_t attributeLength(const Node& node, std::string_view name) {
  const auto* list = node.attributeAs<List>(name);
  return list ? list->size() : 0;
}

/// A vector is one sample.
Dim sampleCount(const Node& node) {
  return knownRank(node.input(0)) == size_t{1} ? Dim(1) : sizeAlong(node.input(0), 0);
}

void setSampleRows(InferContext& context, size_t output, Dim columns, ElementType type = ElementType::Float32) {
  context.setTensor(output, type, Dims{sampleCount(context.node()), columns});
}

void inferSameSizesAsFloat(InferContext& context) {
  context.setTensor(0, ElementType::Float32, shapeOfInput(context, 0));
}

void inferArrayFeatureExtractor(InferContext& context) {
  std::optional<Dims> dims = withSize(shapeOfInput(context, 0), -1, sizeFrom(context.input(1)));
  if (dims && dims->size() == 1) dims->insert(dims->begin(), 1);
  context.setTensor(0, context.element(0), std::move(dims));
}

void inferCastMap(InferContext& context) {
  const Node& node = context.node();
  const std::string_view target = node.stringAttribute("cast_to", "TO_FLOAT");
  ElementType type = ElementType::Float32;
  if (target == "TO_STRING") type = ElementType::String;
  if (target == "TO_INT64") type = ElementType::Int64;
  const bool isDense = node.stringAttribute("map_form", "DENSE") == "DENSE";
  context.setTensor(0, type, Dims{1, isDense ? Dim::unknown() : countAttribute(node, "max_map")});
}

/// Strings become integers, and integers strings.
void inferCategoryMapper(InferContext& context) {
  ElementType type = ElementType::Undefined;
  if (context.element(0) == ElementType::String) type = ElementType::Int64;
  if (context.element(0) == ElementType::Int64) type = ElementType::String;
  context.setTensor(0, type, shapeOfInput(context, 0));
}

void inferLabelEncoder(InferContext& context) {
  const Node& node = context.node();
  if (node.version() == 1) {
    inferCategoryMapper(context);
    return;
  }
  ElementType type = ElementType::Undefined;
  if (node.attribute("values_strings")) type = ElementType::String;
  if (node.attribute("values_int64s")) type = ElementType::Int64;
  if (node.attribute("values_floats")) type = ElementType::Float32;
  if (const auto* values = node.attributeAs<TensorRef>("values_tensor")) type = (*values)->type;
  context.setTensor(0, type, shapeOfInput(context, 0));
}

void inferDictVectorizer(InferContext& context) {
  const Node& node = context.node();
  const Type& map = context.input(0)->type;
  const size_t words =
      attributeLength<Strings>(node, "string_vocabulary") + attributeLength<Ints>(node, "int64_vocabulary");
  context.setTensor(0, map.inner ? map.inner->element : ElementType::Undefined, Dims{1, words});
}

void inferFeatureVectorizer(InferContext& context) {
  Dim features = 0;
  for (const int64_t size : context.node().intsAttribute("inputdimensions")) {
    features = size < 0 ? Dim::unknown() : features + size;
  }
  setSampleRows(context, 0, features);
}

void inferOneHotEncoder(InferContext& context) {
  const Node& node = context.node();
  std::optional<Dims> dims = shapeOfInput(context, 0);
  if (dims) {
    dims->emplace_back(attributeLength<Strings>(node, "cats_strings") + attributeLength<Ints>(node, "cats_int64s"));
  }
  context.setTensor(0, ElementType::Float32, std::move(dims));
}

ElementType classLabelType(const Node& node) {
  return attributeLength<Strings>(node, "classlabels_strings") > 0 ? ElementType::String : ElementType::Int64;
}

size_t classLabelCount(const Node& node) {
  return attributeLength<Strings>(node, "classlabels_strings") + attributeLength<Ints>(node, "classlabels_ints") +
         attributeLength<Ints>(node, "classlabels_int64s");
}

void setClassifierResults(InferContext& context, Dim scores) {
  context.setTensor(0, classLabelType(context.node()), Dims{sampleCount(context.node())});
  setSampleRows(context, 1, scores);
}

void inferLinearClassifier(InferContext& context) {
  const size_t labels = classLabelCount(context.node());
  const size_t intercepts = attributeLength<Floats>(context.node(), "intercepts");
  const bool scoresEachLabel = intercepts == labels || (intercepts == 1 && labels == 2);
  setClassifierResults(context, scoresEachLabel ? Dim(labels) : Dim::unknown());
}

/// With support vectors and without probabilities, there is a score for each pair of classes.
void inferSvmClassifier(InferContext& context) {
  const Node& node = context.node();
  const Dim labels = classLabelCount(node);
  const bool scoresPairs = attributeLength<Ints>(node, "vectors_per_class") > 0 &&
                           attributeLength<Floats>(node, "prob_a") == 0 && labels != 2;
  const Dim scores = scoresPairs ? floorDivide(labels * (labels - 1), 2) : labels;
  setClassifierResults(context, provablyAtMost(2, labels) ? scores : Dim::unknown());
}

void inferTreeClassifier(InferContext& context) { setClassifierResults(context, classLabelCount(context.node())); }

void inferLinearRegressor(InferContext& context) {
  setSampleRows(context, 0, context.node().attribute("targets") ? countAttribute(context.node(), "targets") : Dim(1));
}

void inferSvmRegressor(InferContext& context) { setSampleRows(context, 0, 1); }

void inferTreeRegressor(InferContext& context) {
  setSampleRows(context, 0, countAttribute(context.node(), "n_targets"));
}

void inferTreeEnsemble(InferContext& context) {
  setSampleRows(context, 0, countAttribute(context.node(), "n_targets"), context.element(0));
}

void inferZipMap(InferContext& context) {
  Type map = Type::holding(TypeKind::Map, Type::tensor(ElementType::Float32));
  map.element = classLabelType(context.node());
  context.setType(0, Type::holding(TypeKind::Sequence, std::move(map)));
}

Dim linearModelMultiplyAdds(const Node& node) {
  return sampleCount(node) * attributeLength<Floats>(node, "coefficients");
}

}  // namespace

OpDefs machineLearningOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      {"ArrayFeatureExtractor", kPure, inferArrayFeatureExtractor},
      {"Binarizer", kPure, inferSameAsInput},
      {"CastMap", kPure, inferCastMap},
      {"CategoryMapper", kPure, inferCategoryMapper},
      {"DictVectorizer", kPure, inferDictVectorizer},
      {"FeatureVectorizer", kPure, inferFeatureVectorizer},
      {"Imputer", kPure, inferSameAsInput},
      {"LabelEncoder", kPure, inferLabelEncoder},
      {"LinearClassifier", kLayerTraits, inferLinearClassifier, nullptr, nullptr, linearModelMultiplyAdds},
      {"LinearRegressor", kLayerTraits, inferLinearRegressor, nullptr, nullptr, linearModelMultiplyAdds},
      {"Normalizer", kLayerTraits, inferSameSizesAsFloat},
      {"OneHotEncoder", kPure, inferOneHotEncoder},
      {"SVMClassifier", kLayerTraits, inferSvmClassifier},
      {"SVMRegressor", kLayerTraits, inferSvmRegressor},
      {"Scaler", kLayerTraits, inferSameSizesAsFloat},
      {"TreeEnsemble", kLayerTraits, inferTreeEnsemble},
      {"TreeEnsembleClassifier", kLayerTraits, inferTreeClassifier},
      {"TreeEnsembleRegressor", kLayerTraits, inferTreeRegressor},
      {"ZipMap", kPure, inferZipMap},
  });
  return kOps;
}

}  // namespace netlathe::onnx
