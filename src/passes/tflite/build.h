#pragma once

// What TFLite's rules share. A builder gives null where TFLite cannot say it, and passes a null operand on.

#include <string_view>

#include "rewrite/patch.h"

namespace netlathe::tflite {

Value* indexConstant(Patch& patch, const Ints& elements, Ints dims = {});

/// Every size but one must be a number.
Value* reshape(Patch& patch, Value* x, const Dims& sizes);
Value* unsqueeze(Patch& patch, Value* x, const Ints& axes);
/// A RESHAPE if the elements keep their order. Otherwise it needs no newer version of TRANSPOSE than the model has.
Value* transpose(Patch& patch, Value* x, const Ints& permutation);

/// The producer of a value that has one use, if it is one of the operators that `types` lists with spaces.
const Node* soleProducer(const Value* value, std::string_view types);

inline constexpr std::string_view kActivationOption = "fused_activation_function";
bool hasActivation(const Node& node);

}  // namespace netlathe::tflite
