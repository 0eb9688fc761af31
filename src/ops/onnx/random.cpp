#include <array>
#include <optional>

#include "kernels/strides.h"
#include "ops/onnx/elementwise_rules.h"
#include "ops/onnx/families.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

void inferRandom(InferContext& context) {
  const Ints sizes = context.node().intsAttribute("shape");
  context.setTensor(0, elementAttribute(context.node(), "dtype", ElementType::Float32),
                    checkedCount(sizes) ? std::optional(toDims(sizes)) : std::nullopt);
}

void inferRandomLike(InferContext& context) {
  context.setTensor(0, elementAttribute(context.node(), "dtype", context.element(0)), shapeOfInput(context, 0));
}

void inferMultinomial(InferContext& context) {
  const Dims* shape = context.shape(0);
  const int64_t samples = context.node().intAttribute("sample_size", 1);
  context.setTensor(
      0, elementAttribute(context.node(), "dtype", ElementType::Int32),
      Dims{shape && shape->size() == 2 ? shape->front() : Dim::unknown(), samples < 0 ? Dim::unknown() : samples});
}

void inferDropout(InferContext& context) {
  inferSameAsInput(context);
  context.setTensor(1, context.node().version() < 10 ? context.element(0) : ElementType::Bool,
                    shapeOfInput(context, 0));
}

bool dropoutMayTrain(const Node& node) {
  const Value* training = node.input(2);
  return training && training->scalar() != 0.0 && !(training->contents && *training->contents == Dims{0});
}

bool isScalarZero(const Array* array) { return array && array->count() == 1 && array->toDoubles()[0] == 0; }

void evaluateDropout(EvalContext& context) {
  const Array* training = context.optionalInput(2);
  if (training && !isScalarZero(training) && !isScalarZero(context.optionalInput(1)))
    decline("it is random in training");
  const Ints& dims = context.input(0).dims();
  context.setDatum(0, *context.datum(0));
  if (!context.node().output(1)) return;
  if (context.node().version() < 12) decline("runtimes differ on the mask in this version");
  context.setOutput(1, broadcastArray(Array::fromInts(ElementType::Bool, {}, Ints{1}), dims));
}

constexpr auto kRandomOps = std::to_array<OpDef>({
    {.name = "Bernoulli", .infer = inferRandomLike},
    {.name = "Dropout",
     .traits = kPure,
     .infer = inferDropout,
     .evaluate = evaluateDropout,
     .hasEffects = dropoutMayTrain},
    {.name = "Multinomial", .infer = inferMultinomial},
    {.name = "RandomNormal", .infer = inferRandom},
    {.name = "RandomNormalLike", .infer = inferRandomLike},
    {.name = "RandomUniform", .infer = inferRandom},
    {.name = "RandomUniformLike", .infer = inferRandomLike},
});

}  // namespace

OpDefs randomOps() { return kRandomOps; }

}  // namespace netlathe::onnx
