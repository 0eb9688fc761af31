#pragma once

// New nodes of the operators that ONNX Runtime has in the domain com.microsoft.

#include <string>
#include <utility>

#include "ops/onnx/dialect.h"
#include "rewrite/pass.h"
#include "rewrite/patch.h"

namespace netlathe::onnx {

/// A function's body has imports of its own.
inline bool mayFuseFor(const Patch& patch, const Value* x) {
  return (x->element() == ElementType::Float32 || x->element() == ElementType::Float16) && !patch.scope();
}

inline Node* vendorNode(Patch& patch, std::string_view type, Values inputs, Attributes attributes = {},
                        size_t results = 1) {
  patch.import({std::string(kMicrosoftDomain), 1});
  return patch.node(patch.model().findOperator(kMicrosoftDomain, type), std::move(inputs), results,
                    std::move(attributes));
}

/// Such a rule rounds, and runs only on request.
constexpr Rule vendorRule(std::string_view name, std::string_view operators, std::string_view identity,
                          bool (*apply)(const Node&, Patch&)) {
  return {name, Exactness::Rounding, identity, operators, apply, 0, true};
}

}  // namespace netlathe::onnx
