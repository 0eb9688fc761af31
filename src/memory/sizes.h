#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// Upper bounds by name: of a named size, of each size that a value takes from data, or of the bytes of a value whose
/// shape is unknown.
using Bounds = std::map<std::string, uint64_t>;

/// The most bytes that each value of an inferred model takes.
class SizeResolver {
 public:
  /// Throws Error for a bound whose name the model lacks.
  SizeResolver(const Model& model, const Bounds& bounds);

  /// It guesses where a size is open, and remembers what was missing.
  uint64_t bytesOf(const Value& value);

  /// One line with the options that would settle what was missing; empty if nothing was.
  std::string describeMissing() const;
  /// The values whose sizes depend on data, and were taken at the most that inference allows.
  const Strings& takenAtMost() const { return takenAtMost_.names; }

 private:
  struct NameList {
    Strings names;
    std::set<std::string> seen;
    void add(const std::string& name);
  };

  void bindDeclaredNames(const Value& value, const Declaration& declaration, const Bounds& bounds, NameList& known);
  void limit(Dim size, uint64_t bound);
  std::string nameOf(Dim symbol) const;
  std::optional<uint64_t> boundOf(Dim symbol) const;
  uint64_t largest(Dim size);

  const Model& model_;
  Bounds bounds_;
  std::map<const Polynomial*, uint64_t> largest_;
  NameList openInputSizes_;
  NameList openDataSizes_;
  NameList shapeless_;
  NameList takenAtMost_;
};

}  // namespace netlathe
