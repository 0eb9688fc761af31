#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ir/signature.h"
#include "symbolic/dim.h"
#include "tensor/tensor.h"

namespace netlathe {

class EvalContext;
class InferContext;
class Node;
struct Function;

/// What shared passes may know about an operator without knowing its name.
using Traits = uint32_t;
/// Equal operands give equal results, and there is no other effect.
inline constexpr Traits kPure = 1U << 0;
/// Each element of result 0 follows from the element of operand 0 in the same place. Other operands are scalars.
inline constexpr Traits kElementwise = 1U << 1;
/// Each element of result 0 follows from the elements in the same place of all operands, after broadcasting.
inline constexpr Traits kBroadcasting = 1U << 2;
/// Swapping its two operands changes no bit of the result.
inline constexpr Traits kCommutative = 1U << 3;
/// Results hold copies of operands' elements, or of a fill value, and nothing is computed.
inline constexpr Traits kMovesData = 1U << 4;
/// Result 0 holds the elements of operand 0 in the same order, under other sizes.
inline constexpr Traits kReshapes = 1U << 5;
/// f(f(x)) is f(x), for an operator with one operand and no attributes.
inline constexpr Traits kIdempotent = 1U << 6;
/// f(f(x)) is x.
inline constexpr Traits kInvolution = 1U << 7;
/// It decides where or how values are quantized, so it is neither folded nor merged.
inline constexpr Traits kQuantizes = 1U << 8;
/// On floats, runtimes may differ in the last bits: it holds a long sum or a function such as exp.
inline constexpr Traits kRoundsFreely = 1U << 9;
/// It reads the sizes or the type of its operands, never their elements.
inline constexpr Traits kReadsShapeOnly = 1U << 10;
/// It reduces operand 0 along the axes that `reducedAxes` gives.
inline constexpr Traits kReduces = 1U << 11;
/// It does more than produce its results, such as assign a variable, so it stays even if they are unused.
inline constexpr Traits kChangesState = 1U << 12;
/// The last bit of a float operand may decide a whole step of the result, as for Floor or Equal.
inline constexpr Traits kSteps = 1U << 13;
/// The result depends on which side of another number an operand lies.
inline constexpr Traits kCompares = 1U << 14;
/// It converts operand 0 to another element type.
inline constexpr Traits kConverts = 1U << 15;
/// It adds or subtracts its operands.
inline constexpr Traits kAdds = 1U << 16;
/// Floats among its later operands decide the sizes of the result.
inline constexpr Traits kScalesSizes = 1U << 17;

/// What proves that no run of a node can succeed. A runtime may forgive sizes if an operand is empty, but never ranks.
enum class Clash : uint8_t { None, OfSizes, OfRanks };

/// The meaning of an operator, in all of its versions. Each function may be missing.
struct OpDef {
  std::string_view name;
  Traits traits = 0;
  /// Sets the types, and where it can the contents, of the results.
  void (*infer)(InferContext&) = nullptr;
  /// Computes the results, or declines.
  void (*evaluate)(EvalContext&) = nullptr;
  /// Result 0 as a recipe over constant operands, for weights too large to evaluate; null to decline.
  TensorRef (*recipe)(const Node&) = nullptr;
  /// From the inferred shapes; unknown where they do not tell. Only operators built on products have it.
  Dim (*multiplyAdds)(const Node&) = nullptr;
  /// For a transposition: axis i of the result is axis permutation[i] of operand 0.
  std::optional<Ints> (*permutation)(const Node&) = nullptr;
  /// For an operator that is kPure unless an operand or attribute says otherwise, such as Dropout.
  bool (*hasEffects)(const Node&) = nullptr;
  /// Whether result 0 is proved to be operand 0, as for a pad by nothing, provided that both are stored alike.
  bool (*copiesOperand)(const Node&) = nullptr;
  /// From the inferred sizes, beyond what the traits demand. Without it, an attribute "axis" must name an axis of
  /// operand 0.
  Clash (*clash)(const Node&) = nullptr;
};

/// ONNX has two names for its standard domain.
inline std::string_view canonicalDomain(std::string_view domain) { return domain == "ai.onnx" ? "" : domain; }

/// An operator as one model uses it. Nodes share it.
struct Operator {
  /// As the file spells them.
  std::string domain;
  std::string type;
  std::string overload;
  bool isStandard = false;
  int version = 0;
  /// Null for an unknown operator, and for a version that is newer than the tables.
  const OpDef* definition = nullptr;
  /// Null for vendor operators that have a definition but no table.
  const Signature* signature = nullptr;
  /// The local function that it calls, if any.
  Function* function = nullptr;
};

}  // namespace netlathe
