#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "ir/operator.h"

namespace netlathe {

struct Opset;

/// A family of operators that a model is written in.
class Dialect {
 public:
  Dialect() = default;
  Dialect(const Dialect&) = delete;
  Dialect& operator=(const Dialect&) = delete;
  virtual ~Dialect() = default;

  virtual std::string_view name() const = 0;
  /// Fills in what follows from an operator's domain and type under these opsets.
  virtual void resolve(Operator& op, std::span<const Opset> opsets) const = 0;
};

}  // namespace netlathe
