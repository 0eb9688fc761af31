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

Value* sizesAround(Patch& patch, const Attention& attention, const Dims& wanted) {
  SizeBuilder sizes(patch, true);
  // A Shape node would keep alive what it reads, so it reads what lies before the attention.
  const Cache* cache = attention.keyCache ? &*attention.keyCache : nullptr;
  Value* keys = cache ? cache->fresh : attention.keys;
  for (Value* source : {projectedRows(attention.queries), projectedRows(keys), cache ? cache->past : nullptr, keys,
                        attention.queries}) {
    if (source) sizes.addSource(source);
  }
  return sizes.build(wanted, false);
}

Value* expandedMask(Patch& patch, const Attention& attention, Value* mask, Dims sizes) {
  if (!mask->shape() || mask->rank() > kHeadsRank) return nullptr;
  mask = unsqueeze(patch, mask, axisRange(0, kHeadsRank - *mask->rank()));
  const auto isSpanned = [&] { return sizes[0] == 1 || sizes[0] == (*mask->shape())[kHeadsRank - sizes.size()]; };
  while (!sizes.empty() && isSpanned()) sizes.erase(sizes.begin());
  if (sizes.empty()) return mask;
  Value* target = sizesAround(patch, attention, sizes);
  return target ? patch.op("Expand", {mask, target}) : nullptr;
}

Value* spreadMask(Patch& patch, const Attention& attention, Value* mask, size_t first) {
  const auto spanned = std::span(attention.scores).subspan(first);
  return expandedMask(patch, attention, mask, {spanned.begin(), spanned.end()});
}

Value* positionCounter(const Patch& patch) {
  const std::string_view name = patch.settings().positionCounter;
  const auto inputs = patch.model().mainGraph()->inputs();
  const auto found = name.empty() || patch.scope() ? inputs.end() : std::ranges::find(inputs, name, &Value::name);
  return found != inputs.end() && (*found)->rank() == 2 ? *found : nullptr;
}

}  // namespace netlathe::onnx
