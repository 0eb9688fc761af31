// Removes and merges operators that only move or restate data.

#include <algorithm>
#include <array>
#include <cmath>

#include "ops/tflite/shapes.h"
#include "passes/passes.h"
#include "passes/permutation.h"
#include "passes/tflite/build.h"

namespace netlathe {
namespace tflite {
namespace {

bool onlyCopies(const Node& node) {
  if (node.is("CAST") || node.is("CONCATENATION")) return node.inputs().size() == 1 && !hasActivation(node);
  if (node.is("SLICE") || node.is("STRIDED_SLICE")) {
    return slicedSpans(node) && sameShape(node.input(0)->type, node.output()->type);
  }
  const auto amounts = paddingOperand(node);
  return amounts && *amounts == Ints(amounts->size(), 0);
}

bool removeCopy(const Node& node, Patch& patch) {
  return isStoredAlike(*node.input(0), *node.output()) && onlyCopies(node) &&
         patch.replace(node.output(), node.input(0));
}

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

bool mergeReshaping(const Node& node, Patch& patch) {
  const Node* inner = node.input(0)->producer();
  if (!inner || !inner->has(kReshapes) || !isStoredAlike(*inner->input(0), *node.input(0))) return false;
  Value* source = inner->input(0);
  if (node.is("RESHAPE")) return patch.replace(node.output(), patch.rebuildWith(node, 0, source)->output());
  return node.output()->shape() && patch.replace(node.output(), reshape(patch, source, *node.output()->shape()));
}

bool spellAsReshape(const Node& node, Patch& patch) {
  return node.output()->shape() && patch.replace(node.output(), reshape(patch, node.input(0), *node.output()->shape()));
}

bool mergeTranspositions(const Node& node, Patch& patch) { return composeTranspositions(node, patch, transpose); }

bool reshapeForTransposition(const Node& node, Patch& patch) {
  const auto permutation = permutationOf(&node);
  if (!permutation || reordersElements(*node.input(0)->shape(), *permutation)) return false;
  return patch.replace(node.output(), reshape(patch, node.input(0), permuted(*node.input(0)->shape(), *permutation)));
}

constexpr std::array kMovementRules{
    Rule{"tflite-no-op", Exactness::Exact, "A pad, slice, cast or concatenation that changes nothing is x",
         "PAD PADV2 MIRROR_PAD SLICE STRIDED_SLICE CAST CONCATENATION", removeCopy},
    Rule{"tflite-requantize", Exactness::Exact,
         "QUANTIZE to the parameters that x has, or had before a DEQUANTIZE, is x", "QUANTIZE", removeRequantization},
    Rule{"tflite-reshape-chain", Exactness::Exact, "RESHAPE, SQUEEZE and EXPAND_DIMS in a row are one", "",
         mergeReshaping, kReshapes},
    Rule{"tflite-transpose-chain", Exactness::Exact, "Two TRANSPOSEs in a row are one, or none", "TRANSPOSE",
         mergeTranspositions},
    Rule{"tflite-transpose-unit-axes", Exactness::Exact, "A TRANSPOSE that moves only axes of size 1 is a RESHAPE",
         "TRANSPOSE", reshapeForTransposition},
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
