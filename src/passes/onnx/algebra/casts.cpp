#include <algorithm>
#include <array>

#include "kernels/cast.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "rewrite/patch_effect.h"

namespace netlathe {
namespace onnx {
namespace {

/// Types whose conversions have no options, and that every runtime moves and converts.
bool isPlainType(ElementType type) {
  return isCommonFloat(type) || type == ElementType::Bool || (isInteger(type) && elementBits(type) >= 8);
}

/// Whether the sizes or positions in `x` are proved to fit an integer type.
bool provablyFits(const Value& x, ElementType type) {
  const auto fits = [range = integerRange(type)](Dim number) {
    return number.bounds().min >= range.min && number.bounds().max <= range.max;
  };
  if (x.contents) return std::ranges::all_of(*x.contents, fits);
  const Node* search = x.producedBy("ArgMax") ? x.producer() : x.producedBy("ArgMin");
  const auto axis = search && search->input(0)->shape() ? axisOf(*search, 0) : std::nullopt;
  return axis && fits((*search->input(0)->shape())[*axis]);
}

bool losesNothing(const Node& cast) {
  const Value& from = *cast.input(0);
  const Value& to = *cast.output();
  if (!isPlainType(from.element()) || !isPlainType(to.element())) return false;
  if (holdsEveryValue(to.element(), from.element())) return true;
  return isInteger(from.element()) && isInteger(to.element()) &&
         ((from.contents && from.contents == to.contents) || provablyFits(from, to.element()));
}

bool mergeCasts(const Node& node, Patch& patch) {
  const Node* inner = node.input(0)->producedBy("Cast");
  const ElementType to = node.output()->element();
  if (!inner || !isPlainType(to) || !losesNothing(*inner)) return false;
  Value* x = inner->input(0);
  if (x->element() == to) return patch.replace(node.output(), x);
  // An integer that is out of range wraps around, and a float does not.
  if (isFloat(node.input(0)->element()) && isInteger(x->element()) && isInteger(to) &&
      !holdsEveryValue(to, x->element())) {
    return false;
  }
  return patch.replace(node, patch.rebuildWith(node, 0, x));
}

/// Redoes the data movement behind a value in the type that its elements had before they were converted.
class CastRemover {
 public:
  CastRemover(Patch& patch, ElementType type) : patch_(patch), type_(type) {}

  Value* withoutCast(const Value* value) {
    if (const Tensor* tensor = value->constant()) return converted(*tensor);
    const Node* node = value->producer();
    if (!node || ++steps_ > kMaxSteps) return nullptr;
    if (node->is("Cast")) return node->input(0)->element() == type_ && losesNothing(*node) ? node->input(0) : nullptr;
    const bool joins = node->is("Concat") && node->inputs().size() <= kMaxSteps;
    if (!(joins || (copiesElements(*node) && !node->is("Tile"))) || !soleProducer(value, node->op().type))
      return nullptr;
    Values operands = node->inputList();
    for (Value*& operand : std::span(operands).first(joins ? operands.size() : 1)) {
      operand = withoutCast(operand);
      if (!operand) return nullptr;
    }
    return patch_.rebuild(*node, std::move(operands))->output();
  }

 private:
  static constexpr size_t kMaxSteps = 16;

  Value* converted(const Tensor& tensor) {
    if (tensor.byteSize() > kTinyBytes || !isPlainType(tensor.type)) return nullptr;
    const Array original = tensor.load();
    const Array narrow = castArray(original, type_);
    const bool isSame = castArray(narrow, tensor.type) == original && narrow.toDoubles() == original.toDoubles();
    return isSame ? patch_.constant(narrow) : nullptr;
  }

  Patch& patch_;
  ElementType type_;
  size_t steps_ = 0;
};

bool cancelAroundMovement(const Node& node, Patch& patch) {
  const Node* producer = node.input(0)->producer();
  if (!producer || !producer->has(kMovesData) || !isPlainType(node.output()->element())) return false;
  patch.requireFewerNodes();
  return patch.replace(node.output(), CastRemover(patch, node.output()->element()).withoutCast(node.input(0)));
}

bool compareBeforeCast(const Node& node, Patch& patch) {
  const Node* cast = node.input(node.input(0)->constant() ? 1 : 0)->producedBy("Cast");
  if (!cast) return false;
  const ElementType type = cast->input(0)->element();
  // A runtime would widen half precision again.
  if (type == ElementType::Float16 || !mayMake(patch, node.op().type, type)) return false;
  CastRemover remover(patch, type);
  Value* left = remover.withoutCast(node.input(0));
  Value* right = remover.withoutCast(node.input(1));
  return left && right && patch.replace(node, patch.rebuild(node, {left, right}));
}

constexpr std::array kCastRules{
    Rule{"cast-chain", Exactness::Exact, "Two Casts are one, or none, if the middle type holds every value", "Cast",
         mergeCasts},
    Rule{"cast-around-movement", Exactness::Exact,
         "Such a Cast and its reverse cancel across nodes that only move data", "Cast", cancelAroundMovement},
    Rule{"cast-before-comparison", Exactness::Exact, "Such Casts do not change a comparison",
         "Equal Less Greater LessOrEqual GreaterOrEqual", compareBeforeCast},
};

}  // namespace
}  // namespace onnx

constinit const Pass kCastsPass{.name = "casts",
                                .summary = "Cancels and merges conversions that lose nothing",
                                .rules = onnx::kCastRules,
                                .dialect = "onnx"};

}  // namespace netlathe
