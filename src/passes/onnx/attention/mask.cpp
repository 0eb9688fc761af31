#include "passes/onnx/attention/mask.h"

#include <algorithm>

#include "passes/onnx/build.h"
#include "passes/onnx/shapes/size_builder.h"
#include "passes/permutation.h"

namespace netlathe::onnx {

Value* addedMask(Patch& patch, const Attention& attention) {
  Value* mask = nullptr;
  for (const auto& [node, side] : attention.masks) {
    if (!mask && node->is("Add")) {
      mask = node->input(1 - side);
    } else {
      mask = patch.rebuildWith(*node, side, mask ? mask : patch.scalar(attention.queries->element(), 0))->output();
    }
  }
  return mask;
}

Value* spreadMask(Patch& patch, const Attention& attention, Value* mask, size_t first) {
  if (!mask->shape() || mask->rank() > kHeadsRank) return nullptr;
  mask = unsqueeze(patch, mask, axisRange(0, kHeadsRank - *mask->rank()));
  while (first < kHeadsRank && (*mask->shape())[first] == attention.scores[first]) ++first;
  if (first == kHeadsRank) return mask;
  SizeBuilder sizes(patch, true);
  // A Shape node would keep alive what it reads, so it reads what lies before the attention.
  const Cache* cache = attention.keyCache ? &*attention.keyCache : nullptr;
  Value* keys = cache ? cache->fresh : attention.keys;
  for (Value* source : {projectedRows(attention.queries), projectedRows(keys), cache ? cache->past : nullptr, keys,
                        attention.queries}) {
    if (source) sizes.addSource(source);
  }
  Value* target = sizes.build(std::span(attention.scores).subspan(first), false);
  return target ? patch.op("Expand", {mask, target}) : nullptr;
}

}  // namespace netlathe::onnx
