#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// The names under which a model's values are written, such that each name leads back to its value.
class Labels {
 public:
  /// Canonical labels count up in the order in which they are first asked for.
  Labels(const Model& model, bool canonical);

  /// Empty for null.
  const std::string& of(const Value* value);

 private:
  void label(const Graph* graph, const Values& captured);
  std::string freshLabel(const Value& value);

  const Model& model_;
  bool canonical_;
  std::vector<std::string> labels_;
  std::unordered_set<std::string_view> namesInModel_;
  size_t constants_ = 0;
  size_t others_ = 0;
};

/// Inputs, constants and results.
Values valuesDefinedIn(const Graph* graph);

}  // namespace netlathe
