#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {

void inferSameAsInput(InferContext& context) { context.setTensor(0, context.element(0), shapeOfInput(context, 0)); }

std::optional<Dims> shapeOfInput(const InferContext& context, size_t index) {
  const Dims* shape = context.shape(index);
  return shape ? std::optional(*shape) : std::nullopt;
}

Dims broadcastShapes(const Dims& a, const Dims& b) {
  const Dims& shorter = a.size() < b.size() ? a : b;
  Dims sizes = a.size() < b.size() ? b : a;
  for (size_t axis = 0; axis < shorter.size(); ++axis) {
    Dim& size = sizes[sizes.size() - shorter.size() + axis];
    const Dim other = shorter[axis];
    const bool clash = size.isNumber() && other.isNumber() && size != other && size != 1 && other != 1;
    size = clash ? Dim::unknown() : broadcast(size, other);
  }
  return sizes;
}

std::optional<Dims> broadcastInputs(const InferContext& context) {
  Dims sizes;
  for (const Value* input : context.node().inputs()) {
    if (!input || !input->shape()) return std::nullopt;
    sizes = broadcastShapes(sizes, *input->shape());
  }
  return sizes;
}

}  // namespace netlathe::onnx
