#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ir/dialect.h"
#include "ir/operator.h"
#include "ir/signature.h"

namespace netlathe {

const Dialect& onnxDialect();

namespace onnx {

/// Files also spell it "ai.onnx".
inline constexpr std::string_view kStandardDomain;
inline constexpr std::string_view kMachineLearningDomain = "ai.onnx.ml";
inline constexpr std::string_view kMicrosoftDomain = "com.microsoft";

/// In older standard opsets, broadcasting and many attributes differ, so their operators are opaque.
inline constexpr int kOldestOpset = 7;

/// The newest opset of a domain that is understood; 0 for an unknown domain.
int newestOpset(std::string_view domain = kStandardDomain);

/// The version of an operator that is in force in `opset`. Null if it does not exist yet, is deprecated there,
/// or the opset is newer than the table.
const Signature* findSignature(std::string_view domain, std::string_view name, int64_t opset);

struct OperatorVersion {
  Signature signature;
  /// The operator is withdrawn from this version on, until a later one brings it back.
  bool deprecated;
};

struct OperatorEntry {
  std::string_view domain;
  std::string_view name;
  /// Oldest first. Empty for a vendor's operator.
  std::span<const OperatorVersion> versions;
  const OpDef* definition;
};

/// Every operator with a signature or a definition, sorted by domain and name.
std::vector<OperatorEntry> allOperators();

}  // namespace onnx
}  // namespace netlathe
