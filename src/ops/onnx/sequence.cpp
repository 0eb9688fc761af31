// Sequences and optionals. The type that a sequence holds describes every element, so a size in it may be unknown.

#include <array>
#include <utility>

#include "ir/type_lattice.h"
#include "kernels/movement.h"
#include "ops/onnx/elementwise_rules.h"
#include "ops/onnx/families.h"
#include "ops/onnx/operands.h"
#include "ops/onnx/subgraphs.h"

namespace netlathe::onnx {
namespace {

/// The elements of a longer sequence are not told apart.
constexpr int64_t kMaxListedItems = 256;

using ItemTypes = std::vector<Type>;

Type heldBy(const Type& type) { return type.inner ? *type.inner : Type{}; }

Type sequenceOf(Type item) { return Type::holding(TypeKind::Sequence, item.isTensor() ? std::move(item) : Type{}); }

/// The length of each piece of a SplitToSequence along an axis of `size`; nothing if there may be more than `most`.
std::optional<Dims> pieceLengths(const Operands& operands, Dim size, int64_t most) {
  const std::optional<Dims> splitShape = operands.has(1) ? operands.shape(1) : Dims{};
  if (!splitShape) return std::nullopt;
  if (!splitShape->empty()) {
    std::optional<Dims> lengths = operands.entries(1);
    return lengths && std::ssize(*lengths) <= most ? lengths : std::nullopt;
  }
  const Dim length = operands.has(1) ? operands.entry(1) : Dim(1);
  const Dim count = length.isNumber() && length.number() > 0 ? ceilDivide(size, length) : Dim::unknown();
  if (!count.isNumber() || count.number() > most) return std::nullopt;
  Dims lengths(static_cast<size_t>(count.number()), length);
  if (!lengths.empty()) lengths.back() = size - (length * (count - 1));
  return lengths;
}

bool dropsSplitAxis(const Node& node) { return !node.input(1) && node.intAttribute("keepdims", 1) == 0; }

std::optional<size_t> splitAxisOf(const Node& node) {
  const std::optional<size_t> rank = node.input(0)->rank();
  return rank ? checkedAxis(node.intAttribute("axis", 0), *rank) : std::nullopt;
}

Type pieceType(const Node& node, Dim length) {
  std::optional<Dims> sizes = node.input(0)->type.shape;
  const std::optional<size_t> axis = splitAxisOf(node);
  // With a scalar split, ONNX ignores keepdims and ONNX Runtime does not.
  const bool isDisputed = node.input(1) && node.intAttribute("keepdims", 1) == 0 && node.input(1)->rank() != 1;
  if (!sizes || !axis || isDisputed) return Type::tensor(node.input(0)->element());
  (*sizes)[*axis] = length;
  if (dropsSplitAxis(node)) sizes->erase(sizes->begin() + static_cast<ptrdiff_t>(*axis));
  return Type::tensor(node.input(0)->element(), std::move(sizes));
}

std::optional<ItemTypes> itemsMadeBy(const Node& node) {
  ItemTypes items;
  if (node.is("SequenceEmpty")) return items;
  if (node.is("SequenceConstruct") && std::ssize(node.inputs()) <= kMaxListedItems) {
    for (size_t index = 0; index < node.inputs().size(); ++index) items.push_back(typeAt(node.inputs(), index));
    return items;
  }
  const std::optional<size_t> axis = node.is("SplitToSequence") ? splitAxisOf(node) : std::nullopt;
  const auto lengths =
      axis ? pieceLengths(Operands(node), (*node.input(0)->shape())[*axis], kMaxListedItems) : std::nullopt;
  if (!lengths) return std::nullopt;
  for (const Dim length : *lengths) items.push_back(pieceType(node, length));
  return items;
}

/// The type of each element, for a sequence that was made at once and then only appended to.
std::optional<ItemTypes> listedItems(const Value& sequence) {
  ItemTypes appended;
  const Node* node = sequence.producer();
  while (node && node->is("SequenceInsert") && !node->input(2) && std::ssize(appended) < kMaxListedItems) {
    appended.push_back(node->input(1)->type);
    node = node->input(0)->producer();
  }
  std::optional<ItemTypes> items = node ? itemsMadeBy(*node) : std::nullopt;
  if (items) items->insert(items->end(), appended.rbegin(), appended.rend());
  return items;
}

void inferSequenceEmpty(InferContext& context) {
  context.setType(0, sequenceOf(Type::tensor(elementAttribute(context.node(), "dtype", ElementType::Float32))));
}

void inferSequenceConstruct(InferContext& context) {
  const std::span<Value* const> inputs = context.node().inputs();
  Type item = typeAt(inputs, 0);
  for (size_t index = 1; index < inputs.size(); ++index) widenType(item, typeAt(inputs, index));
  context.setType(0, sequenceOf(std::move(item)));
}

void evaluateSequenceConstruct(EvalContext& context) {
  Datum sequence{.kind = TypeKind::Sequence};
  for (size_t index = 0; context.datum(index); ++index) sequence.items.push_back(*context.datum(index));
  context.setDatum(0, std::move(sequence));
}

Datum sequenceOperand(EvalContext& context) {
  if (context.datum(0)->kind != TypeKind::Sequence) decline("operand 0 is not a sequence");
  context.spend(context.datum(0)->items.size());
  return *context.datum(0);
}

/// The position that operand `index` names. It may count from the end, and must not be after `last`.
ptrdiff_t sequencePosition(const EvalContext& context, size_t index, int64_t last) {
  const Operands operands(context);
  const int64_t count = std::ssize(context.datum(0)->items);
  const Dim written = operands.has(index) ? operands.entry(index) : Dim(last);
  if (!provablyAtMost(-count, written) || !provablyAtMost(written, last)) decline("its position is out of range");
  return static_cast<ptrdiff_t>(written.number() < 0 ? written.number() + count : written.number());
}

void inferSequenceInsert(InferContext& context) {
  Type item = context.input(1)->type;
  if (!context.input(0)->producedBy("SequenceEmpty")) widenType(item, heldBy(context.input(0)->type));
  context.setType(0, sequenceOf(std::move(item)));
}

void evaluateSequenceInsert(EvalContext& context) {
  Datum sequence = sequenceOperand(context);
  sequence.items.insert(sequence.items.begin() + sequencePosition(context, 2, std::ssize(sequence.items)),
                        *context.datum(1));
  context.setDatum(0, std::move(sequence));
}

void evaluateSequenceErase(EvalContext& context) {
  Datum sequence = sequenceOperand(context);
  sequence.items.erase(sequence.items.begin() + sequencePosition(context, 1, std::ssize(sequence.items) - 1));
  context.setDatum(0, std::move(sequence));
}

void inferSequenceAt(InferContext& context) {
  const Dim position = Operands(context.node()).entry(1);
  const std::optional<ItemTypes> items = position.isNumber() ? listedItems(*context.input(0)) : std::nullopt;
  const std::optional<size_t> at = items ? checkedAxis(position.number(), items->size()) : std::nullopt;
  context.setType(0, items && at ? (*items)[*at] : heldBy(context.input(0)->type));
}

void evaluateSequenceAt(EvalContext& context) {
  const Datum sequence = sequenceOperand(context);
  context.setDatum(0, *(sequence.items.begin() + sequencePosition(context, 1, std::ssize(sequence.items) - 1)));
}

void inferSequenceLength(InferContext& context) {
  const std::optional<ItemTypes> items = listedItems(*context.input(0));
  context.setTensor(0, ElementType::Int64, Dims{});
  context.setContents(0, {items ? Dim(items->size()) : context.dataSize({})});
}

void evaluateSequenceLength(EvalContext& context) {
  context.setOutput(0, Array::fromInts(ElementType::Int64, {}, Ints{std::ssize(sequenceOperand(context).items)}));
}

void inferSplitToSequence(InferContext& context) {
  const Node& node = context.node();
  const ItemTypes items = itemsMadeBy(node).value_or(ItemTypes{});
  Type item = items.empty() ? pieceType(node, node.input(1) ? Dim::unknown() : Dim(1)) : items[0];
  for (const Type& other : items) widenType(item, other);
  context.setType(0, sequenceOf(std::move(item)));
}

void evaluateSplitToSequence(EvalContext& context) {
  const Node& node = context.node();
  const Array& data = context.input(0);
  const size_t axis = requireAxis(node, 0, data.rank());
  if (node.input(1) && node.intAttribute("keepdims", 1) == 0 && context.input(1).rank() == 0) {
    decline("runtimes differ on keepdims with a scalar split");
  }
  const int64_t size = data.dims()[axis];
  context.reserve(Ints{size});
  const auto lengths = pieceLengths(Operands(context), size, Interval{}.max);
  if (!lengths || !dividesInto(size, *lengths)) decline("its parts do not add up to the axis");
  Datum sequence{.kind = TypeKind::Sequence};
  int64_t first = 0;
  for (const Dim length : *lengths) {
    sequence.items.push_back(Datum::tensor(dropsSplitAxis(node) ? unstackedAt(data, axis, first)
                                                                : sliceAxis(data, axis, first, length.number())));
    first += length.number();
  }
  context.setDatum(0, std::move(sequence));
}

void inferConcatFromSequence(InferContext& context) {
  const Type held = heldBy(context.input(0)->type);
  const bool stack = context.node().intAttribute("new_axis", 0) != 0;
  std::optional<Dims> sizes = held.shape;
  const auto axis =
      sizes ? checkedAxis(context.node().intAttribute("axis", 0), sizes->size() + (stack ? 1 : 0)) : std::nullopt;
  if (!sizes || !axis) return context.setTensor(0, held.element);
  const std::optional<ItemTypes> items = listedItems(*context.input(0));
  Dim total = items ? Dim(0) : Dim::unknown();
  for (const Type& item : items.value_or(ItemTypes{})) {
    const Dim length = item.shape && *axis < item.shape->size() ? (*item.shape)[*axis] : Dim::unknown();
    total = total + (stack ? Dim(1) : length);
  }
  if (stack) sizes->insert(sizes->begin() + static_cast<ptrdiff_t>(*axis), 1);
  (*sizes)[*axis] = total;
  context.setTensor(0, held.element, std::move(sizes));
}

void evaluateConcatFromSequence(EvalContext& context) {
  const Node& node = context.node();
  context.setOutput(0, joinTensors(context, sequenceOperand(context).items, node.intAttribute("axis", 0),
                                   node.intAttribute("new_axis", 0) != 0));
}

void inferSequenceMap(InferContext& context) {
  const Node& node = context.node();
  Graph* body = node.graphAttribute("body");
  std::vector<Type> inputs;
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    const Type type = typeAt(node.inputs(), index);
    inputs.push_back(type.kind == TypeKind::Sequence ? heldBy(type) : type);
  }
  context.inferSubgraph(body, inputs);
  for (size_t index = 0; index < node.outputs().size(); ++index)
    context.setType(index, sequenceOf(typeAt(body->outputs(), index)));
}

void evaluateSequenceMap(EvalContext& context) {
  const Node& node = context.node();
  const size_t count = sequenceOperand(context).items.size();
  std::vector<Datum> results(node.outputs().size(), Datum{.kind = TypeKind::Sequence});
  for (size_t at = 0; at < count; ++at) {
    std::vector<Datum> inputs;
    for (size_t index = 0; const Datum* operand = context.datum(index); ++index) {
      const bool isSequence = operand->kind == TypeKind::Sequence;
      if (isSequence && operand->items.size() != count) decline("its sequences differ in length");
      inputs.push_back(isSequence ? operand->items[at] : *operand);
    }
    std::vector<Datum> outputs = runBody(context, "body", std::move(inputs), results.size());
    for (size_t index = 0; index < results.size(); ++index) results[index].items.push_back(std::move(outputs[index]));
  }
  for (size_t index = 0; index < results.size(); ++index) context.setDatum(index, std::move(results[index]));
}

void inferOptional(InferContext& context) {
  const auto* declared = context.node().attributeAs<DeclaredTypeRef>("type");
  Type held = context.input(0) || !declared || !*declared ? typeAt(context.node().inputs(), 0)
                                                          : withoutSizes(typeOf(**declared));
  context.setType(0, Type::holding(TypeKind::Optional, held.kind == TypeKind::Optional ? Type{} : std::move(held)));
}

void evaluateOptional(EvalContext& context) {
  Datum optional{.kind = TypeKind::Optional};
  if (const Datum* held = context.datum(0)) optional.items.push_back(*held);
  context.setDatum(0, std::move(optional));
}

void inferOptionalHasElement(InferContext& context) {
  context.setTensor(0, ElementType::Bool, Dims{});
  const Value* operand = context.input(0);
  const Node* maker = operand ? operand->producedBy("Optional") : nullptr;
  if (!operand || maker) context.setContents(0, {maker && maker->input(0) ? 1 : 0});
}

void evaluateOptionalHasElement(EvalContext& context) {
  const Datum* operand = context.datum(0);
  const bool has = operand && (operand->kind != TypeKind::Optional || !operand->items.empty());
  context.setOutput(0, Array::fromInts(ElementType::Bool, {}, Ints{has ? 1 : 0}));
}

void inferOptionalGetElement(InferContext& context) {
  const Type& type = context.input(0)->type;
  context.setType(0, type.kind == TypeKind::Optional ? heldBy(type) : type);
}

void evaluateOptionalGetElement(EvalContext& context) {
  const Datum& operand = *context.datum(0);
  if (operand.kind == TypeKind::Optional && operand.items.empty()) decline("its operand holds nothing");
  context.setDatum(0, operand.kind == TypeKind::Optional ? operand.items[0] : operand);
}

constexpr std::array kSequenceOps{
    OpDef{.name = "SequenceEmpty", .traits = kPure, .infer = inferSequenceEmpty, .evaluate = evaluateSequenceConstruct},
    OpDef{.name = "SequenceConstruct",
          .traits = kPure,
          .infer = inferSequenceConstruct,
          .evaluate = evaluateSequenceConstruct},
    OpDef{.name = "SequenceInsert", .traits = kPure, .infer = inferSequenceInsert, .evaluate = evaluateSequenceInsert},
    OpDef{.name = "SequenceErase",
          .traits = kPure,
          .infer = [](InferContext& context) { context.setType(0, context.input(0)->type); },
          .evaluate = evaluateSequenceErase},
    OpDef{.name = "SequenceAt", .traits = kPure, .infer = inferSequenceAt, .evaluate = evaluateSequenceAt},
    OpDef{.name = "SequenceLength", .traits = kPure, .infer = inferSequenceLength, .evaluate = evaluateSequenceLength},
    OpDef{
        .name = "SplitToSequence", .traits = kPure, .infer = inferSplitToSequence, .evaluate = evaluateSplitToSequence},
    OpDef{.name = "ConcatFromSequence",
          .traits = kPure,
          .infer = inferConcatFromSequence,
          .evaluate = evaluateConcatFromSequence},
    OpDef{.name = "SequenceMap",
          .traits = kPure,
          .infer = inferSequenceMap,
          .evaluate = evaluateSequenceMap,
          .hasEffects = subgraphsHaveEffects},
    OpDef{.name = "Optional", .traits = kPure, .infer = inferOptional, .evaluate = evaluateOptional},
    OpDef{.name = "OptionalHasElement",
          .traits = kPure,
          .infer = inferOptionalHasElement,
          .evaluate = evaluateOptionalHasElement},
    OpDef{.name = "OptionalGetElement",
          .traits = kPure,
          .infer = inferOptionalGetElement,
          .evaluate = evaluateOptionalGetElement},
};

}  // namespace

OpDefs sequenceOps() { return kSequenceOps; }

}  // namespace netlathe::onnx
