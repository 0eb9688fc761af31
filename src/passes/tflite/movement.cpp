// Removes and merges operators that only move or restate data.

#include <array>
#include <cmath>

#include "passes/chains.h"
#include "passes/passes.h"
#include "passes/permutation.h"
#include "passes/tflite/build.h"

namespace netlathe {
namespace tflite {
namespace {

bool removeRequantization(const Node& node, Patch& patch) {
  const Value* result = node.output();
  const Quantization* parameters = result->type.quantization.get();
  if (!parameters || parameters->scales.size() != 1 || elementBits(result->element()) > 16) return false;
  // With such a scale, every real in between is a normal f32.
  const float scale = parameters->scales[0];
  if (!std::isnormal(scale) || !std::isfinite(scale * 0x1p17F)) return false;
  Value* source = node.input(0);
  if (const Node* widening = source->producedBy("DEQUANTIZE")) source = widening->input(0);
  return isStoredAlike(*source, *result) && patch.replace(node.output(), source);
}

Value* reshapeFromSource(const Node& node, Patch& patch, Value* source) {
  if (node.is("RESHAPE")) return patch.rebuildWith(node, 0, source)->output();
  const Dims* to = node.output()->shape();
  return to ? reshape(patch, source, *to) : nullptr;
}

bool mergeReshaping(const Node& node, Patch& patch) { return mergeReshapeChain(node, patch, reshapeFromSource); }

bool spellAsReshape(const Node& node, Patch& patch) {
  return node.output()->shape() && patch.replace(node.output(), reshape(patch, node.input(0), *node.output()->shape()));
}

bool fixComputedTarget(const Node& node, Patch& patch) {
  return node.input(1) && !node.input(1)->constant() && spellAsReshape(node, patch);
}

bool mergeTranspositions(const Node& node, Patch& patch) { return composeTranspositions(node, patch, transpose); }

bool reshapeUnitAxes(const Node& node, Patch& patch) { return reshapeForTransposition(node, patch, reshape); }

constexpr std::array kMovementRules{
    Rule{"tflite-requantize", Exactness::Exact,
         "QUANTIZE to the parameters that x has, or had before a DEQUANTIZE, is x", "QUANTIZE", removeRequantization},
    Rule{"tflite-reshape-chain", Exactness::Exact, "RESHAPE, SQUEEZE and EXPAND_DIMS in a row are one", "",
         mergeReshaping, kReshapes},
    Rule{"tflite-constant-reshape", Exactness::Exact,
         "A computed RESHAPE target, as from SHAPE, STRIDED_SLICE and PACK, becomes a constant with -1 for its open "
         "size",
         "RESHAPE", fixComputedTarget},
    Rule{"tflite-transpose-chain", Exactness::Exact, "Two TRANSPOSEs in a row are one, or none", "TRANSPOSE",
         mergeTranspositions},
    Rule{"tflite-transpose-unit-axes", Exactness::Exact, "A TRANSPOSE that moves only axes of size 1 is a RESHAPE",
         "TRANSPOSE", reshapeUnitAxes},
    Rule{"tflite-double-negation", Exactness::Exact, "NEG or LOGICAL_NOT twice is x", "", cancelInvolution,
         kInvolution},
    Rule{"tflite-idempotent", Exactness::Exact, "A second RELU, ABS, SIGN or rounding changes nothing", "",
         removeRepeat, kIdempotent},
    Rule{.name = "tflite-as-reshape",
         .exactness = Exactness::Exact,
         .identity = "SQUEEZE and EXPAND_DIMS are a RESHAPE, which more delegates take",
         .operators = "SQUEEZE EXPAND_DIMS",
         .apply = spellAsReshape,
         .onRequest = true},
};

}  // namespace
}  // namespace tflite

constinit const Pass kTfliteMovementPass{.name = "tflite-movement",
                                         .summary = "Removes and merges TFLite operators that only move data",
                                         .rules = tflite::kMovementRules,
                                         .dialect = "tflite"};

}  // namespace netlathe
