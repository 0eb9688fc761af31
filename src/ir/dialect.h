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
  /// Whether its files state the element type, quantization and sizes of every value, in the value's declaration.
  virtual bool statesTypes() const { return false; }
  /// Whether its functions are entry points, or are named by number, so that they stay although no node calls them.
  virtual bool keepsFunctions() const { return false; }
  /// Fills in what follows from an operator's domain and type under these opsets.
  virtual void resolve(Operator& op, std::span<const Opset> opsets) const = 0;
};

}  // namespace netlathe
