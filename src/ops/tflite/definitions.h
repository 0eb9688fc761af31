#pragma once

#include <span>
#include <string_view>

#include "ir/operator.h"

namespace netlathe::tflite {

/// Builtin operators that share a definition.
struct Family {
  /// Its name lists them, separated by spaces.
  OpDef definition;
  /// One letter for each: `x` is required, `?` optional, and `*` stands for any number more.
  std::string_view operands;
  std::string_view results = "x";
};

/// An operator that is in none is opaque.
std::span<const Family> families();

}  // namespace netlathe::tflite
