#pragma once

// A builtin operator has the name that the schema gives it, and its version as an overload such as "v3".
// Its options are attributes, of which those that have their default are left out.
// Subgraph 0 is the main graph. The others are the model's functions, and operators name them by number.

#include <cstdint>
#include <string>
#include <string_view>

#include "ir/model.h"

namespace netlathe {

const Dialect& tfliteDialect();

namespace tflite {

inline constexpr std::string_view kCustomDomain = "custom";
/// An operator whose code is newer than the schema has this domain, and the code as its name.
inline constexpr std::string_view kNumberedDomain = "builtin";
inline constexpr std::string_view kSubgraphDomain = "subgraph";

/// A type that netlathe has no name for is this number plus its own.
inline constexpr int64_t kFirstUnlistedType = 128;
/// The handle of a variable or a table. Runtimes store it as an i32.
inline constexpr auto kResource = static_cast<ElementType>(kFirstUnlistedType + 13);

// Attributes that are no options. No signature has them, so a node with one is left alone.
inline constexpr std::string_view kCustomOptions = "custom_options";
/// The name of the table that holds its options, if that is not the operator's own.
inline constexpr std::string_view kOptionsTable = "options_table";
/// How many operands, after its inputs, are its intermediates.
inline constexpr std::string_view kIntermediates = "intermediates";
/// It works on values with block-wise or custom quantization. That many last operands hold their parameters.
inline constexpr std::string_view kQuantizationTensors = "quantization_tensors";
inline constexpr std::string_view kUsesVariable = "uses_variable";

/// The metadata that describe tensors or operators by their positions.
inline constexpr std::string_view kArenaPlan = "OfflineMemoryAllocation";
inline constexpr std::string_view kControlDependencies = "model_control_dependencies";
inline constexpr std::string_view kCompression = "COMPRESSION_METADATA";

std::string overloadFor(int64_t version);

/// By their numbers in the file.
std::vector<Graph*> subgraphsOf(const Model& model);

/// A runtime runs operators in the file's order. This adds edges that keep it among those that may have state.
void orderStatefulNodes(Model& model);

}  // namespace tflite
}  // namespace netlathe
