#include <algorithm>
#include <array>
#include <optional>

#include "passes/onnx/build.h"
#include "passes/onnx/control_flow/regions.h"
#include "passes/onnx/match.h"
#include "passes/onnx/pieces.h"
#include "passes/passes.h"

namespace netlathe {
namespace {

/// Each reader lists the sequence anew, so this keeps the work linear.
constexpr size_t kMaxSequenceItems = 1024;

bool editsSequence(const Node& node) { return node.is("SequenceInsert") || node.is("SequenceErase"); }

/// The place that `position` names among `count` items, if it is known and before `limit`. The last if it is omitted.
std::optional<ptrdiff_t> placeInSequence(const Value* position, int64_t count, int64_t limit) {
  const std::optional<int64_t> written = position ? onnx::soleNumber(position) : limit - 1;
  if (!written || *written < -count || *written >= limit) return std::nullopt;
  return static_cast<ptrdiff_t>(*written < 0 ? *written + count : *written);
}

/// The tensors of a sequence that was built and edited at known positions.
std::optional<Values> itemsOfSequence(const Value* sequence) {
  std::vector<const Node*> edits;
  const Node* source = sequence->producer();
  for (; source && editsSequence(*source) && edits.size() < kMaxSequenceItems; source = source->input(0)->producer()) {
    edits.push_back(source);
  }
  if (!source || !(source->is("SequenceEmpty") || source->is("SequenceConstruct"))) return std::nullopt;
  if (source->inputs().size() > kMaxSequenceItems || std::ranges::count(source->inputs(), nullptr) > 0) {
    return std::nullopt;
  }
  Values items = source->inputList();
  std::ranges::reverse(edits);
  for (const Node* edit : edits) {
    const bool inserts = edit->is("SequenceInsert");
    const int64_t count = std::ssize(items);
    const auto place = placeInSequence(edit->input(inserts ? 2 : 1), count, inserts ? count + 1 : count);
    if (!place) return std::nullopt;
    if (inserts) {
      items.insert(items.begin() + *place, edit->input(1));
    } else {
      items.erase(items.begin() + *place);
    }
  }
  return items;
}

bool readKnownItem(const Node& node, Patch& patch) {
  const auto items = onnx::soleNumber(node.input(1)) ? itemsOfSequence(node.input(0)) : std::nullopt;
  const auto place = items ? placeInSequence(node.input(1), std::ssize(*items), std::ssize(*items)) : std::nullopt;
  return items && place && patch.replace(node.output(), *(items->begin() + *place));
}

bool countKnownItems(const Node& node, Patch& patch) {
  const auto items = itemsOfSequence(node.input(0));
  return items && patch.replace(node.output(), patch.scalar(ElementType::Int64, static_cast<double>(items->size())));
}

bool constructAtOnce(const Node& node, Patch& patch) {
  const auto editsFurther = [](const Use& use) { return editsSequence(*use.node); };
  if (std::ranges::all_of(node.output()->uses(), editsFurther)) return false;
  const auto items = itemsOfSequence(node.output());
  patch.requireFewerNodes();
  return items && !items->empty() && patch.replace(node.output(), patch.op("SequenceConstruct", *items));
}

/// Tensors of one shape lie in a stack as they do in a Concat along the axis that follows the new one.
Value* stackByConcat(Patch& patch, const Values& items, int64_t axis) {
  const Type& type = items[0]->type;
  const auto isAlike = [&type](const Value* item) { return sameShape(item->type, type); };
  if (items.size() < 2 || !type.shape || !std::ranges::all_of(items, isAlike)) return nullptr;
  const auto at = checkedAxis(axis, type.shape->size() + 1);
  if (!at || *at == type.shape->size()) return nullptr;
  Dims sizes = *type.shape;
  sizes.insert(sizes.begin() + static_cast<ptrdiff_t>(*at), Dim(items.size()));
  return onnx::reshape(patch, onnx::concat(patch, items, static_cast<int64_t>(*at)), sizes);
}

bool concatKnownItems(const Node& node, Patch& patch) {
  auto items = itemsOfSequence(node.input(0));
  if (!items || items->empty()) return false;
  const int64_t axis = node.intAttribute("axis", 0);
  if (node.intAttribute("new_axis", 0) != 0) {
    if (Value* stacked = stackByConcat(patch, *items, axis)) return patch.replace(node.output(), stacked);
    for (Value*& item : *items) item = onnx::unsqueeze(patch, item, {axis});
  }
  return patch.replace(node.output(), onnx::concat(patch, *items, axis));
}

bool unbinds(const Node& split) { return !split.input(1) && split.intAttribute("keepdims", 1) == 0; }

/// The one length of all pieces but the last, if the node says so and keeps the axis.
std::optional<int64_t> chunkLength(const Node& split) {
  if (split.intAttribute("keepdims", 1) == 0) return std::nullopt;
  if (!split.input(1)) return 1;
  const auto length = split.input(1)->rank() == 0 ? onnx::soleNumber(split.input(1)) : std::nullopt;
  return length > 0 && length <= INT32_MAX ? length : std::nullopt;
}

Node* splitIntoPieces(const Node& node, Patch& patch) {
  Value* x = node.input(0);
  Value* lengths = node.input(1);
  const int64_t axis = node.intAttribute("axis", 0);
  if (lengths && lengths->rank() == 1) {
    const auto count = (*lengths->shape())[0].asNumber();
    if (!count || *count < 1 || *count > int64_t{kMaxSequenceItems}) return nullptr;
    if (const auto numbers = lengths->ints()) return onnx::split(patch, x, axis, *numbers);
    if (patch.versionOf("Split") < 13 || lengths->element() != ElementType::Int64) return nullptr;
    return patch.node("Split", {x, lengths}, static_cast<size_t>(*count), {{"axis", axis}});
  }
  const auto at = onnx::axisOf(node, 0);
  const auto size = at ? onnx::staticSize(x, *at) : std::nullopt;
  const auto length = chunkLength(node);
  if (!size || !length || *size < 1 || *size / *length >= int64_t{kMaxSequenceItems}) return nullptr;
  Ints sizes(static_cast<size_t>(*size / *length), *length);
  if (*size % *length != 0) sizes.push_back(*size % *length);
  return onnx::split(patch, x, axis, sizes);
}

bool readsKnownPlace(const Use& use) { return use.node->is("SequenceAt") && onnx::soleNumber(use.node->input(1)); }

/// The SequenceConstruct that this leaves is gone once each of its readers has had its turn.
bool splitToTensors(const Node& node, Patch& patch) {
  const auto dissolves = [](const Use& use) {
    const bool joins = use.node->is("ConcatFromSequence") && use.node->intAttribute("new_axis", 0) == 0;
    return joins || readsKnownPlace(use) || use.node->is("SequenceLength");
  };
  const Node* split = std::ranges::all_of(node.output()->uses(), dissolves) ? splitIntoPieces(node, patch) : nullptr;
  if (!split) return false;
  patch.allowMoreNodes();
  return patch.replace(node.output(),
                       patch.op("SequenceConstruct", {split->outputs().begin(), split->outputs().end()}));
}

bool readPieceDirectly(const Node& node, Patch& patch) {
  const Node* split = node.input(0)->producedBy("SplitToSequence");
  if (!split || node.input(0)->uses().size() > kMaxSequenceItems) return false;
  const auto allReaders = [&node](auto test) { return std::ranges::all_of(node.input(0)->uses(), test); };
  const int64_t axis = split->intAttribute("axis", 0);
  if (unbinds(*split)) {
    return node.input(1)->rank() == 0 && allReaders([](const Use& use) { return use.node->is("SequenceAt"); }) &&
           patch.replace(node.output(), patch.op("Gather", {split->input(0), node.input(1)}, {{"axis", axis}}));
  }
  // With a known size, one Split serves all readers.
  const auto at = onnx::axisOf(*split, 0);
  if (at && onnx::staticSize(split->input(0), *at)) return false;
  const auto length = chunkLength(*split);
  const auto place = onnx::soleNumber(node.input(1));
  if (!length || !place || *place < 0 || *place > INT32_MAX || !allReaders(readsKnownPlace)) return false;
  const std::array piece{onnx::ConstantSlice{axis, *place * *length, (*place + 1) * *length}};
  return patch.replace(node.output(), onnx::slice(patch, split->input(0), piece));
}

/// What an optional is proved to hold. Since opset 18 a tensor or a sequence stands for itself.
Value* heldByOptional(Value* optional) {
  if (!optional) return nullptr;
  if (const Node* maker = optional->producedBy("Optional")) return maker->input(0);
  return optional->type.isTensor() || optional->type.kind == TypeKind::Sequence ? optional : nullptr;
}

bool readHeldElement(const Node& node, Patch& patch) {
  Value* held = heldByOptional(node.input(0));
  return held &&
         patch.replace(node.output(), node.is("OptionalGetElement") ? held : patch.scalar(ElementType::Bool, 1));
}

constexpr std::array kSequenceRules{
    Rule{"sequence-at", Exactness::Exact, "A known place of a sequence built from known tensors is that tensor",
         "SequenceAt", readKnownItem},
    Rule{"sequence-length", Exactness::Exact, "The length of such a sequence is a constant", "SequenceLength",
         countKnownItems},
    Rule{"sequence-concat", Exactness::Exact, "ConcatFromSequence of such a sequence is a Concat", "ConcatFromSequence",
         concatKnownItems},
    Rule{"sequence-construct", Exactness::Exact, "Insertions and erasures at known places are one SequenceConstruct",
         "SequenceInsert SequenceErase", constructAtOnce},
    Rule{"sequence-split", Exactness::Exact, "SplitToSequence into a known number of pieces is a Split",
         "SplitToSequence", splitToTensors},
    Rule{"sequence-piece", Exactness::Exact, "A piece of any other SplitToSequence is a Gather or a Slice",
         "SequenceAt", readPieceDirectly},
    Rule{"optional-element", Exactness::Exact, "An optional that was made from x has an element, and it is x",
         "OptionalGetElement OptionalHasElement", readHeldElement},
};

}  // namespace

constinit const Pass kSequencesPass{.name = "sequences",
                                    .summary = "Turns sequences and optionals into plain tensors",
                                    .rules = kSequenceRules,
                                    .dialect = "onnx"};

}  // namespace netlathe
