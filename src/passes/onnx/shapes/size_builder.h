#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "rewrite/patch.h"
#include "symbolic/polynomial.h"

namespace netlathe::onnx {

/// Drafts i64 scalars and vectors that hold given sizes, each once.
class SizeBuilder {
 public:
  /// `fromExpressions` lets it compute a size that is not at hand from the sizes in its expression.
  SizeBuilder(Patch& patch, bool fromExpressions) : patch_(patch), fromExpressions_(fromExpressions) {}

  /// A tensor whose sizes may be read. The first source of a size is the one that is used.
  void addSource(Value* tensor);
  /// Offers a value that was computed in some other way.
  void remember(Value* value);
  /// Null if a size is neither a number nor within reach.
  Value* build(std::span<const Dim> sizes, bool asScalar);

 private:
  struct Place {
    Value* tensor;
    size_t axis;
  };
  using Key = std::vector<std::pair<bool, uint64_t>>;

  static Key keyOf(std::span<const Dim> sizes, bool isScalar);
  Value* find(Dim size, bool asScalar) const;
  const Place* placeOf(Dim size) const;
  Value* shapeOf(Value* tensor);
  Value* buildScalar(Dim size);
  Value* buildVector(std::span<const Dim> sizes);
  Value* pickFromOneShape(std::span<const Dim> sizes);
  size_t nextPartLength(std::span<const Dim> rest, size_t longest) const;
  Value* computeExpression(Dim size);
  Value* computeAtom(const Atom& atom);
  Value* apply(std::string_view op, Dim a, Dim b);

  Patch& patch_;
  bool fromExpressions_;
  std::unordered_map<uint64_t, Place> places_;
  std::map<Key, Value*> built_;
};

}  // namespace netlathe::onnx
