#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ir/model.h"

namespace netlathe {

/// How large a model is, with its subgraphs and the bodies of its functions. A Constant node does no work, and counts
/// as an initializer.
struct Summary {
  /// Nodes by `operatorLabel`.
  std::map<std::string, uint64_t> operators;
  uint64_t nodes = 0;
  uint64_t initializers = 0;
  /// The elements and the bytes of initializers and of the tensors in attributes.
  uint64_t parameters = 0;
  uint64_t weightBytes = 0;
  /// Of the model's file and its data files. Nothing while it is not saved.
  std::optional<uint64_t> fileBytes;
};

Summary summarize(const Model& model);
std::string toJson(const Summary& summary);

/// Both counts of each operator that either has.
std::map<std::string_view, std::pair<uint64_t, uint64_t>> compareOperators(const Summary& before, const Summary& after);

/// "Conv", or "com.microsoft.Attention" outside the standard domain.
std::string operatorLabel(const Operator& op);

}  // namespace netlathe
