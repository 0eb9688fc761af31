#include "passes/onnx/decompose/formula.h"

#include <algorithm>
#include <utility>

#include "kernels/cast.h"
#include "passes/onnx/build.h"

namespace netlathe::onnx {
namespace {

Value* wholeNumber(Patch& patch, int64_t number) {
  return patch.constant(Array::fromInts(ElementType::Int64, {}, {&number, 1}));
}

/// Old opsets take no negative index.
int64_t axisFromFront(const Value* x, int64_t axis) {
  return axis < 0 && x->rank() ? axis + static_cast<int64_t>(*x->rank()) : axis;
}

}  // namespace

Formula& Formula::bind(const Match::Binding& binding) {
  std::erase_if(names_.bindings, [&](const Match::Binding& each) { return each.name == binding.name; });
  names_.bindings.push_back(binding);
  return *this;
}

Value* Formula::operator()(std::string_view script) {
  if (!isReal(type_)) return nullptr;
  constexpr std::string_view kBetween = "; ";
  constexpr std::string_view kBecomes = " = ";
  const std::string_view statement = script.substr(0, script.find(kBetween));
  const size_t nameLength = statement.find(kBecomes);
  const bool isNamed = nameLength != std::string_view::npos;
  Value* result = build(patch_, statement.substr(isNamed ? nameLength + kBecomes.size() : 0), names_, type_);
  if (isNamed) let(statement.substr(0, nameLength), result);
  return statement.size() == script.size() ? result : (*this)(script.substr(statement.size() + kBetween.size()));
}

bool spellOut(const Node& node, Patch& patch, Value* result) { return spellOutAll(node, patch, {result}); }

bool spellOutAll(const Node& node, Patch& patch, const Values& results) {
  patch.allowMoreNodes();
  for (Value* old : node.outputs()) {
    if (!old || !old->isUsed()) continue;
    if (old->resultIndex() >= results.size() || !results[old->resultIndex()]) return false;
    patch.replace(old, results[old->resultIndex()]);
  }
  return true;
}

ElementType computingType(ElementType type) { return type == ElementType::Float64 ? type : ElementType::Float32; }

Value* converted(Patch& patch, Value* x, ElementType type) {
  if (!x || type == ElementType::Undefined) return nullptr;
  return x->element() == type ? x : patch.op("Cast", {x}, {{"to", static_cast<int64_t>(type)}});
}

Value* settled(Patch& patch, Value* x) {
  const auto numbers = x && !x->constant() ? x->ints() : std::nullopt;
  const auto dims = numbers ? x->type.staticShape() : std::nullopt;
  return dims ? patch.constant(Array::fromInts(x->element(), *dims, *numbers)) : x;
}

Value* sizeAt(Patch& patch, Value* x, int64_t axis) {
  return x ? entryOf(patch, patch.op("Shape", {x}), axisFromFront(x, axis)) : nullptr;
}

Value* sizeAlong(Patch& patch, Value* x, int64_t axis) {
  if (!x) return nullptr;
  return settled(patch, patch.op("Gather", {patch.op("Shape", {x}), patch.ints({axisFromFront(x, axis)})}));
}

Value* entryOf(Patch& patch, Value* x, int64_t index, int64_t axis) {
  if (!x) return nullptr;
  const Attributes attributes = axis == 0 ? Attributes{} : Attributes{{"axis", axisFromFront(x, axis)}};
  return settled(patch, patch.op("Gather", {x, wholeNumber(patch, index)}, attributes));
}

Value* reshapedTo(Patch& patch, Value* x, Values parts) {
  Value* target = settled(patch, concat(patch, std::move(parts), 0));
  return x && target ? patch.op("Reshape", {x, target}) : nullptr;
}

Value* withUnitAxes(Patch& patch, Value* x, size_t count) {
  return x && x->rank() ? unsqueeze(patch, x, countingInts(count, static_cast<int64_t>(*x->rank()))) : nullptr;
}

Value* positionsBelow(Patch& patch, Value* count) {
  if (!count) return nullptr;
  constexpr int64_t kLongestStored = 1 << 16;
  const auto known = count->ints();
  if (!known || known->size() != 1 || known->front() < 0 || known->front() > kLongestStored) {
    return patch.op("Range", {wholeNumber(patch, 0), count, wholeNumber(patch, 1)});
  }
  patch.allowMoreData();
  return patch.ints(countingInts(static_cast<size_t>(known->front())));
}

Value* countedFromFront(Patch& patch, Value* indices, Value* size) {
  if (!indices) return nullptr;
  Formula formula(patch, indices->element());
  formula.let("i", indices).let("n", converted(patch, size, indices->element()));
  return settled(patch, formula("Where(Less(i, 0), Add(i, n), i)"));
}

Ints countingInts(size_t count, int64_t first, int64_t step) {
  Ints numbers(count);
  for (size_t index = 0; index < count; ++index) numbers[index] = first + (static_cast<int64_t>(index) * step);
  return numbers;
}

}  // namespace netlathe::onnx
