// A TFLite tensor refers to its bytes, so constants that cannot be one value can still have one buffer.

#include <array>
#include <unordered_map>
#include <utility>

#include "ir/traversal.h"
#include "passes/passes.h"
#include "rewrite/rewriter.h"
#include "tensor/compare.h"

namespace netlathe {
namespace tflite {
namespace {

constexpr std::array kBufferRules{
    Rule{"tflite-equal-buffers", Exactness::Exact,
         "Constants with the same bytes share a buffer, whatever their sizes, quantization and subgraphs"},
};

/// Weights are read only as far as it takes to tell them apart.
class KnownBuffers {
 public:
  /// The first that has the same bytes.
  PayloadRef firstEqual(const PayloadRef& payload) {
    const TensorRef bytes = makeTensor(ElementType::Uint8, {static_cast<int64_t>(payload->size())}, payload);
    const auto holdsThem = [&](const TensorRef& known) {
      return known->payload == payload || sameTensor(*known, *bytes);
    };
    const TensorRef& bySample = bySample_.try_emplace(fingerprint(*bytes), bytes).first->second;
    if (holdsThem(bySample)) return bySample->payload;
    const TensorRef& byContent = byContent_.try_emplace(contentHash(*bytes), bytes).first->second;
    return holdsThem(byContent) ? byContent->payload : payload;
  }

 private:
  std::unordered_map<uint64_t, TensorRef> bySample_;
  std::unordered_map<uint64_t, TensorRef> byContent_;
};

void shareEqualBuffers(Rewriter& rewriter) {
  KnownBuffers known;
  for (const Graph* graph : allGraphs(rewriter.model())) {
    for (Value* value : graph->initializers()) {
      const Tensor* tensor = value->constant();
      if (!tensor || !tensor->payload || tensor->byteSize() == 0 || !rewriter.mayApply(kBufferRules[0])) continue;
      Tensor shared = *tensor;
      shared.payload = known.firstEqual(tensor->payload);
      if (shared.payload == tensor->payload) continue;
      value->tensor = std::make_shared<const Tensor>(std::move(shared));
      rewriter.record(kBufferRules[0], {}, {});
    }
  }
}

}  // namespace
}  // namespace tflite

constinit const Pass kTfliteBuffersPass{.name = "tflite-buffers",
                                        .summary = "Stores equal bytes once",
                                        .rules = tflite::kBufferRules,
                                        .run = tflite::shareEqualBuffers,
                                        .dialect = "tflite"};

}  // namespace netlathe
