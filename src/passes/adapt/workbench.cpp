#include "passes/adapt/workbench.h"

#include <algorithm>
#include <utility>

#include "analysis/stated_types.h"
#include "base/error.h"
#include "ops/tflite/dialect.h"
#include "passes/onnx/build.h"
#include "passes/permutation.h"

namespace netlathe::adapt {
namespace {

constexpr int64_t kTfliteInt32 = 2;

/// The oldest version of a TFLite operator that takes such an operand.
int tfliteVersionFor(std::string_view type, const Value& operand) {
  const size_t rank = operand.rank().value_or(0);
  const ElementType element = operand.element();
  if (type == "TILE") return element == ElementType::Int8 ? 3 : 1;
  if (type != "TRANSPOSE") return 1;
  if (rank > 5) return 6;
  if (element == ElementType::Int16) return 5;
  if (rank == 5) return 4;
  if (element == ElementType::Bool) return 3;
  return element == ElementType::Int8 ? 2 : 1;
}

}  // namespace

Workbench::Workbench(Model& model, Graph* graph, const Workbench* outer)
    : model_(model), patch_(model, graph, settings_, memory_, true), builder_(patch_, true) {
  if (outer) {
    for (Value* source : outer->sources_) offer(source);
  }
}

void Workbench::offer(Value* tensor) {
  if (!tensor || !tensor->shape()) return;
  bool isNew = false;
  for (const Dim size : *tensor->shape()) isNew |= !size.isNumber() && offeredSizes_.insert(size.hash()).second;
  if (!isNew) return;
  sources_.push_back(tensor);
  builder_.addSource(tensor);
}

void Workbench::commit() {
  for (Node* draft : patch_.drafts().subspan(std::exchange(committed_, patch_.drafts().size()))) {
    const Signature* signature = draft->op().signature;
    if (draft->derivedFrom.empty() && (draft->isOpaque() || (signature && !typesFitSignature(*draft, *signature)))) {
      fail("this needs the operator ", draft->op().type, " for ", elementName(draft->input(0)->element()),
           ", which opset ", model_.opsetVersion(), " lacks; convert the model with --opset first");
    }
    model_.attach(draft);
  }
}

Value* Workbench::add(std::string_view type, Values operands, Attributes attributes, ElementType element) {
  if (isOnnx()) return patch_.op(type, std::move(operands), std::move(attributes));
  const Operator* op = model_.findOperator({}, type, tflite::overloadFor(tfliteVersionFor(type, *operands[0])));
  Value* result = patch_.node(op, operands, 1, std::move(attributes))->output();
  // A shape rule that finds no sizes says nothing at all.
  if (!result->type.isTensor()) {
    result->type = operands[0]->type;
    result->type.shape.reset();
  }
  if (element != ElementType::Undefined) result->type.element = element;
  declareAsInferred(*result);
  return result;
}

Value* Workbench::indices(const Ints& numbers) {
  return patch_.constant(
      Array::fromInts(isOnnx() ? ElementType::Int64 : ElementType::Int32, {std::ssize(numbers)}, numbers));
}

/// A multiple of a size on offer.
Value* Workbench::findTfliteSize(Dim size) {
  if (size.isNumber()) return indices({size.number()});
  for (Value* source : sources_) {
    for (size_t axis = 0; axis < source->shape()->size(); ++axis) {
      const Dim part = (*source->shape())[axis];
      const Dim factor = floorDivide(size, part);
      if (part.isNumber() || !factor.isNumber() || factor * part != size) continue;
      Value* all = add("SHAPE", {source}, {{"out_type", kTfliteInt32}});
      Value* one = add("SLICE", {all, indices({static_cast<int64_t>(axis)}), indices({1})});
      return factor == 1 ? one : add("MUL", {one, indices({factor.number()})});
    }
  }
  return nullptr;
}

Value* Workbench::findSizes(const Dims& sizes, bool asScalar) {
  if (isOnnx()) return builder_.build(sizes, asScalar);
  if (asScalar) return nullptr;
  if (const auto numbers = toNumbers(sizes)) return indices(*numbers);
  Values parts;
  for (const Dim size : sizes) {
    if (!parts.emplace_back(findTfliteSize(size))) return nullptr;
  }
  return parts.size() == 1 ? parts[0] : add("CONCATENATION", std::move(parts));
}

Value* Workbench::sizes(const Dims& sizes, bool asScalar) {
  Value* found = findSizes(sizes, asScalar);
  if (!found) fail("its sizes are not known well enough");
  return found;
}

Value* Workbench::reshapeTarget(const Value& x, const Dims& to) {
  if (const auto target = isOnnx() ? onnx::reshapeTarget(x.shape(), to) : toNumbers(to)) return indices(*target);
  // One size may be left for the runtime to work out. In TFLite, that keeps most targets constant.
  if (Value* whole = isOnnx() ? findSizes(to) : nullptr) return whole;
  for (size_t axis = to.size(); axis-- > 0;) {
    Dims target = to;
    if (std::exchange(target[axis], -1).isNumber()) continue;
    if (Value* found = findSizes(target)) return found;
  }
  return sizes(to);
}

Value* Workbench::reshape(Value* x, const Dims& to) {
  return assume(add(isOnnx() ? "Reshape" : "RESHAPE", {x, reshapeTarget(*x, to)}), to);
}

Value* Workbench::transpose(Value* x, const Ints& permutation) {
  return isOnnx() ? add("Transpose", {x}, {{"perm", permutation}}) : add("TRANSPOSE", {x, indices(permutation)});
}

Value* Workbench::repeat(Value* x, size_t axis, Dim count) {
  Dims counts(x->shape()->size(), 1);
  Dims result = *x->shape();
  counts[axis] = result[axis] = count;
  return assume(add(isOnnx() ? "Expand" : "TILE", {x, sizes(counts)}), std::move(result));
}

Value* Workbench::cast(Value* x, ElementType element) {
  if (x->element() == element) return x;
  return isOnnx() ? add("Cast", {x}, {{"to", static_cast<int64_t>(element)}}) : add("CAST", {x}, {}, element);
}

Value* Workbench::assume(Value* value, Dims sizes) const {
  if (value->type.shape != sizes) value->contents.reset();
  value->type.shape = std::move(sizes);
  if (!isOnnx()) declareAsInferred(*value);
  return value;
}

void inheritIdentity(const Model& model, Value& heir, const Value& value) {
  heir.name = value.name;
  if (!model.dialect().statesTypes()) return;
  heir.declaration = value.declaration;
  declareAsInferred(heir);
}

}  // namespace netlathe::adapt
