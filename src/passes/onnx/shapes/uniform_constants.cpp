#include <array>

#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

bool broadcastUniformOperand(const Node& node, Patch& patch, uint64_t fromBytes) {
  constexpr int64_t kFewElements = 32;
  for (Value* operand : node.inputs()) {
    const Tensor* tensor = operand ? operand->constant() : nullptr;
    if (!tensor || tensor->count() <= kFewElements || tensor->byteSize() < fromBytes) continue;
    // Runtimes find a quantized weight only if it is stored.
    const bool isQuantized =
        node.has(kQuantizes) || (elementBits(tensor->type) <= 8 && tensor->type != ElementType::Bool);
    if (operand->graph() != patch.graph() || isQuantized) continue;
    if (const auto fill = fillOf(operand)) {
      patch.allowMoreNodes();
      return patch.replace(operand, filled(patch, *fill, patch.ints(tensor->dims)));
    }
  }
  return false;
}

bool broadcastLargeUniform(const Node& node, Patch& patch) {
  return broadcastUniformOperand(node, patch, uint64_t{64} << 10);
}

/// Below this the new node takes more of the file than the elements did.
bool broadcastAnyUniform(const Node& node, Patch& patch) { return broadcastUniformOperand(node, patch, 128); }

constexpr std::array kUniformConstantRules{
    Rule{"broadcast-large-uniform", Exactness::Exact,
         "A constant of 64 KiB or more that repeats one value becomes a broadcast of it", "", broadcastLargeUniform},
    Rule{.name = "broadcast-uniform",
         .exactness = Exactness::Exact,
         .identity = "The same above 32 elements, wherever the file shrinks",
         .apply = broadcastAnyUniform,
         .onRequest = true,
         .undoes = "fold-exact fold-rounded fold-sizes cheaper-sizes"},
};

}  // namespace
}  // namespace onnx

constinit const Pass kUniformConstantsPass{.name = "uniform-constants",
                                           .summary = "Stores a repeated value once",
                                           .rules = onnx::kUniformConstantRules,
                                           .dialect = "onnx"};

}  // namespace netlathe
