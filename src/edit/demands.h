#pragma once

// What operators ask of their operands and attributes, beyond their signatures and the checks of analysis/size_clash.h.

#include <span>
#include <string>
#include <string_view>

#include "edit/ties.h"

namespace netlathe {

/// Each member is a list of words, with spaces between them.
struct Demand {
  /// Empty for every operator that has the attributes.
  std::string_view operators;
  /// For each operand, the shapes that it may have, with "|" between them. In "[n,3,_,...]", sizes with one letter
  /// are equal, "_" is any size and "..." any number of them. "=" is the shape of operand 0, "~" has its rank,
  /// "1" is a single element, and "*" is anything.
  std::string_view shapes;
  /// Such as "group>0" and "keepdims=0|1". A list must hold only such numbers, and "pads#4" has 4 of them.
  /// "@1" stands for the elements of operand 1, if they are known.
  std::string_view attributes;
  /// Only for TFLite, whose signatures have none: for each operand, its element types with "|" between them.
  /// "q8", "qu8" and "q16" have scales, "=" is the type of operand 0, and "?" at the end lets it be omitted.
  /// The last word also holds for further operands if it ends in "+".
  std::string_view types;
  /// The same for the results.
  std::string_view results;
};

std::span<const Demand> onnxDemands();
std::span<const Demand> tfliteDemands();

/// In words that follow the node's description. Empty if all are met, as far as is known.
std::string findUnmetDemand(const Node& node, std::span<const Demand> demands);
std::string findBrokenTie(const Node& node, std::span<const Tie> ties);

}  // namespace netlathe
