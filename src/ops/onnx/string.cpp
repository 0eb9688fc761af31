#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "kernels/strides.h"
#include "ops/onnx/families.h"
#include "ops/onnx/layer_support.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

void inferStringConcat(InferContext& context) { context.setTensor(0, ElementType::String, broadcastInputs(context)); }

void evaluateStringConcat(EvalContext& context) {
  const Array& a = context.input(0);
  const Array& b = context.input(1);
  const std::optional<Ints> dims = broadcastDims(a.dims(), b.dims());
  if (!dims || a.type() != ElementType::String || b.type() != a.type()) decline("the operands do not fit each other");
  reserveResult(context, *dims);
  Array y(ElementType::String, *dims);
  StrideWalker walk(*dims, {broadcastStrides(a.dims(), y.rank()), broadcastStrides(b.dims(), y.rank())});
  for (; !walk.done(); walk.next()) {
    const std::string& head = a.strings()[walk.offset(0)];
    const std::string& tail = b.strings()[walk.offset(1)];
    // Joining a string to itself again and again would otherwise fill memory.
    context.spend(head.size() + tail.size());
    y.strings()[walk.index()] = head + tail;
  }
  context.setOutput(0, std::move(y));
}

void inferRegexFullMatch(InferContext& context) { context.setTensor(0, ElementType::Bool, shapeOfInput(context, 0)); }

void inferStringNormalizer(InferContext& context) {
  context.setTensor(0, ElementType::String, withSize(shapeOfInput(context, 0), -1, Dim::unknown()));
}

void inferStringSplit(InferContext& context) {
  std::optional<Dims> dims = shapeOfInput(context, 0);
  context.setTensor(1, ElementType::Int64, dims);
  if (dims) dims->push_back(Dim::unknown());
  context.setTensor(0, ElementType::String, std::move(dims));
}

void inferTfIdfVectorizer(InferContext& context) {
  Dim columns = 0;
  for (const int64_t index : context.node().intsAttribute("ngram_indexes")) columns = maximum(columns, Dim(index) + 1);
  context.setTensor(0, ElementType::Float32, withSize(shapeOfInput(context, 0), -1, columns));
}

}  // namespace

OpDefs stringOps() {
  static constexpr auto kOps = std::to_array<OpDef>({
      {"RegexFullMatch", kPure, inferRegexFullMatch},
      {"StringConcat", kPure, inferStringConcat, evaluateStringConcat},
      {"StringNormalizer", kPure, inferStringNormalizer},
      {"StringSplit", kPure, inferStringSplit},
      {"TfIdfVectorizer", kLayerTraits, inferTfIdfVectorizer},
  });
  return kOps;
}

}  // namespace netlathe::onnx
