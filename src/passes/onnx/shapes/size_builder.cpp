#include "passes/onnx/shapes/size_builder.h"

#include <algorithm>

#include "passes/onnx/build.h"
#include "symbolic/symbol_table.h"

namespace netlathe::onnx {

void SizeBuilder::addSource(Value* tensor) {
  if (!tensor->shape()) return;
  // ONNX Runtime lets an empty cache pass a Concat whatever its other sizes, so those are better read elsewhere.
  const bool isModelInput = tensor->kind() == ValueKind::Input && !tensor->graph()->owner();
  for (size_t axis = 0; axis < tensor->shape()->size(); ++axis) {
    const Dim size = (*tensor->shape())[axis];
    const Atom* atom = soleAtom(size);
    if (isModelInput ? atom && isSymbol(*atom) : !size.isNumber())
      places_.try_emplace(size.hash(), Place{tensor, axis});
  }
}

void SizeBuilder::remember(Value* value) { built_.try_emplace(keyOf(*value->contents, value->rank() == 0), value); }

Value* SizeBuilder::build(std::span<const Dim> sizes, bool asScalar) {
  if (std::ranges::any_of(sizes, &Dim::isUnknown)) return nullptr;
  Key key = keyOf(sizes, asScalar);
  if (const auto known = built_.find(key); known != built_.end()) return known->second;
  Value* made = asScalar ? buildScalar(sizes[0]) : buildVector(sizes);
  if (made) built_.emplace(std::move(key), made);
  return made;
}

SizeBuilder::Key SizeBuilder::keyOf(std::span<const Dim> sizes, bool isScalar) {
  Key key{{isScalar, 0}};
  for (const Dim size : sizes)
    key.emplace_back(size.isNumber(), size.isNumber() ? static_cast<uint64_t>(size.number()) : size.hash());
  return key;
}

Value* SizeBuilder::find(Dim size, bool asScalar) const {
  const auto known = built_.find(keyOf({&size, 1}, asScalar));
  return known == built_.end() ? nullptr : known->second;
}

const SizeBuilder::Place* SizeBuilder::placeOf(Dim size) const {
  const auto place = size.isNumber() ? places_.end() : places_.find(size.hash());
  return place == places_.end() ? nullptr : &place->second;
}

Value* SizeBuilder::shapeOf(Value* tensor) {
  Value*& shape = built_[keyOf(*tensor->shape(), false)];
  if (!shape) shape = patch_.op("Shape", {tensor});
  return shape;
}

Value* SizeBuilder::buildScalar(Dim size) {
  if (size.isNumber()) return patch_.constant(Array::fromInts(ElementType::Int64, {}, Ints{size.number()}));
  const Place* place = placeOf(size);
  if (!place || patch_.versionOf("Shape") >= 15) return squeeze(patch_, build({&size, 1}, false), {0});
  return patch_.op("Gather", {shapeOf(place->tensor), buildScalar(static_cast<int64_t>(place->axis))});
}

Value* SizeBuilder::buildVector(std::span<const Dim> sizes) {
  if (const auto numbers = toNumbers(sizes)) return patch_.ints(*numbers);
  if (Value* picked = pickFromOneShape(sizes)) return picked;
  if (sizes.size() == 1) {
    if (Value* scalar = find(sizes[0], true)) return unsqueeze(patch_, scalar, {0});
    return fromExpressions_ ? computeExpression(sizes[0]) : nullptr;
  }
  Values parts;
  for (std::span<const Dim> rest = sizes; !rest.empty();) {
    const size_t length = nextPartLength(rest, sizes.size() - 1);
    parts.push_back(build(rest.first(length), false));
    if (!parts.back()) return nullptr;
    rest = rest.subspan(length);
  }
  return concat(patch_, std::move(parts), 0);
}

/// All of `sizes` from the shape of one tensor, if it has them.
Value* SizeBuilder::pickFromOneShape(std::span<const Dim> sizes) {
  const Place* place = placeOf(*std::ranges::find_if_not(sizes, &Dim::isNumber));
  if (!place) return nullptr;
  const Dims& shape = *place->tensor->shape();
  if (std::ranges::equal(sizes, shape)) return shapeOf(place->tensor);
  if (const auto run = std::ranges::search(shape, sizes); !run.empty() && patch_.versionOf("Shape") >= 15) {
    return patch_.op("Shape", {place->tensor},
                     {{"start", int64_t{run.begin() - shape.begin()}}, {"end", int64_t{run.end() - shape.begin()}}});
  }
  Ints axes;
  for (const Dim size : sizes) {
    const auto axis = std::ranges::find(shape, size);
    if (axis == shape.end()) return nullptr;
    axes.push_back(axis - shape.begin());
  }
  return patch_.op("Gather", {shapeOf(place->tensor), patch_.ints(axes)});
}

/// A run of numbers, or the longest run that exists already, or one size.
size_t SizeBuilder::nextPartLength(std::span<const Dim> rest, size_t longest) const {
  if (rest[0].isNumber()) return static_cast<size_t>(std::ranges::find_if_not(rest, &Dim::isNumber) - rest.begin());
  size_t length = std::min(rest.size(), longest);
  while (length > 1 && !built_.contains(keyOf(rest.first(length), false))) --length;
  return length;
}

Value* SizeBuilder::apply(std::string_view op, Dim a, Dim b) {
  Value* left = build({&a, 1}, false);
  Value* right = left ? build({&b, 1}, false) : nullptr;
  return right ? patch_.op(op, {left, right}) : nullptr;
}

/// Splits off one operation. Each part is a smaller expression, so the recursion ends.
Value* SizeBuilder::computeExpression(Dim size) {
  if (const Atom* atom = soleAtom(size)) return computeAtom(*atom);
  SymbolTable& table = tableOf(size);
  const std::span<const Term> terms = termsOf(size);
  for (const Term& term : terms) {
    const Atom& atom = *term.factors[0];
    if (atom.kind != AtomKind::FloorDivide || !atom.operands[1].isNumber() || patch_.versionOf("Mod") == 0) continue;
    const Dim dividend = size + (atom.operands[1] * atom.alone);
    const bool isRemainder =
        term.factors.size() == 1 && atom.operands[1] == -term.coefficient && dividend == atom.operands[0];
    if (isRemainder) return apply("Mod", dividend, atom.operands[1]);
  }
  const int64_t constant = constantOf(size);
  const bool allNegative = std::ranges::all_of(terms, [](const Term& term) { return term.coefficient < 0; });
  if (allNegative) return apply("Sub", constant, constant - size);
  if (constant != 0) return apply("Add", size - constant, constant);
  if (terms.size() > 1) {
    const auto negative = std::ranges::find_if(terms, [](const Term& term) { return term.coefficient < 0; });
    const Dim part = table.intern({negative == terms.end() ? terms.back() : *negative}, 0);
    return negative == terms.end() ? apply("Add", size - part, part) : apply("Sub", size - part, -part);
  }
  Term rest = terms[0];
  const Dim factor = rest.coefficient != 1 ? Dim(std::exchange(rest.coefficient, 1)) : rest.factors.back()->alone;
  if (!factor.isNumber()) rest.factors.pop_back();
  return apply("Mul", table.intern({rest}, 0), factor);
}

Value* SizeBuilder::computeAtom(const Atom& atom) {
  if (atom.operands.size() != 2) return nullptr;
  const Dim a = atom.operands[0];
  const Dim b = atom.operands[1];
  // Div truncates, which is the floor only without signs.
  if (atom.kind == AtomKind::FloorDivide)
    return provablyAtMost(0, a) && provablyAtMost(1, b) ? apply("Div", a, b) : nullptr;
  const bool isExtreme = atom.kind == AtomKind::Minimum || atom.kind == AtomKind::Maximum;
  return isExtreme && patch_.versionOf("Max") >= 12 ? apply(atom.kind == AtomKind::Minimum ? "Min" : "Max", a, b)
                                                    : nullptr;
}

}  // namespace netlathe::onnx
