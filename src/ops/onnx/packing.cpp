#include "ops/onnx/packing.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "kernels/strides.h"
#include "ops/onnx/elementwise_rules.h"
#include "ops/onnx/shape_rules.h"

namespace netlathe::onnx {
namespace {

/// Along `axis`, each group of codes is one number in base `radix`, and takes `groupBits` of a stream of words.
struct CodePacking {
  size_t axis;
  int64_t radix;
  int64_t groupSize;
  int64_t groupBits;
  int64_t wordBits;

  Dim wordsFor(Dim codes) const { return ceilDivide(ceilDivide(codes, groupSize) * groupBits, wordBits); }
};

std::optional<CodePacking> codePackingOf(const Node& node, size_t rank, ElementType word) {
  const std::optional<size_t> axis = checkedAxis(node.intAttribute("axis", -1), rank);
  if (!axis || (word != ElementType::Uint8 && word != ElementType::Uint32)) return std::nullopt;
  int64_t radix = node.intAttribute("radix", 0);
  int64_t groupSize = node.intAttribute("group_size", 0);
  if (node.attribute("bits")) {
    const int64_t bits = node.intAttribute("bits", 0);
    if (bits < 1 || bits > 8 || radix != 0 || groupSize != 0) return std::nullopt;
    radix = int64_t{1} << bits;
    groupSize = 1;
  }
  if (radix < 2 || radix > 256 || groupSize < 1) return std::nullopt;
  std::optional<int64_t> numbers = 1;
  for (int64_t digit = 0; numbers && digit < groupSize; ++digit) numbers = checkedMultiply(*numbers, radix);
  if (!numbers) return std::nullopt;
  const auto groupBits = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(*numbers - 1)));
  return CodePacking{*axis, radix, groupSize, groupBits, elementBits(word)};
}

ElementType packedWordType(const Node& node) { return elementAttribute(node, "output_type", ElementType::Uint8); }

CodePacking requireCodePacking(const EvalContext& context, ElementType word) {
  const std::optional<CodePacking> packing = codePackingOf(context.node(), context.input(0).rank(), word);
  if (!packing) decline("its attributes describe no packing");
  return *packing;
}

/// One group of one row: where its codes are, and where each of its bits is.
struct CodeGroup {
  size_t firstCode;
  size_t codeCount;
  size_t firstWordOfRow;
  int64_t firstBit;
  /// Between neighbours along the axis, among codes and among words alike.
  size_t stride;

  size_t code(size_t digit) const { return firstCode + (digit * stride); }
  size_t word(int64_t bit, int64_t wordBits) const {
    return firstWordOfRow + (static_cast<size_t>((firstBit + bit) / wordBits) * stride);
  }
};

template <typename Visit>
void forEachCodeGroup(const CodePacking& packing, const Ints& codeDims, const Ints& wordDims, Visit visit) {
  if (checkedCount(codeDims) == 0) return;
  const Ints strides = rowMajorStrides(codeDims);
  const int64_t stride = strides[packing.axis];
  Ints rows = codeDims;
  const int64_t length = std::exchange(rows[packing.axis], 1);
  for (StrideWalker walk(std::move(rows), {strides, rowMajorStrides(wordDims)}); !walk.done(); walk.next()) {
    for (int64_t start = 0; start < length; start += packing.groupSize) {
      visit(CodeGroup{walk.offset(0) + static_cast<size_t>(start * stride),
                      static_cast<size_t>(std::min(packing.groupSize, length - start)), walk.offset(1),
                      start / packing.groupSize * packing.groupBits, static_cast<size_t>(stride)});
    }
  }
}

}  // namespace

void inferPack(InferContext& context) {
  const ElementType word = packedWordType(context.node());
  std::optional<Dims> shape = shapeOfInput(context, 0);
  const std::optional<CodePacking> packing = shape ? codePackingOf(context.node(), shape->size(), word) : std::nullopt;
  if (packing) (*shape)[packing->axis] = packing->wordsFor((*shape)[packing->axis]);
  context.setTensor(0, word, packing ? shape : std::nullopt);
}

void inferUnpack(InferContext& context) {
  std::optional<Dims> shape = shapeOfInput(context, 0);
  const std::optional<size_t> axis =
      shape ? checkedAxis(context.node().intAttribute("axis", -1), shape->size()) : std::nullopt;
  const Dims* count = context.contents(1);
  if (axis) (*shape)[*axis] = count && count->size() == 1 ? count->front() : Dim::unknown();
  context.setTensor(0, ElementType::Uint8, axis ? shape : std::nullopt);
}

void evaluatePack(EvalContext& context) {
  const Array& codes = context.input(0);
  const ElementType type = packedWordType(context.node());
  const CodePacking packing = requireCodePacking(context, type);
  Ints dims = codes.dims();
  dims[packing.axis] = packing.wordsFor(dims[packing.axis]).asNumber().value_or(-1);
  context.reserve(dims);
  Ints words(static_cast<size_t>(checkedCount(dims).value_or(0)));
  forEachCodeGroup(packing, codes.dims(), dims, [&](const CodeGroup& group) {
    int64_t number = 0;
    for (size_t digit = group.codeCount; digit-- > 0;) {
      const uint8_t code = codes.bytes()[group.code(digit)];
      if (code >= packing.radix) decline("a code is out of range");
      number = (number * packing.radix) + code;
    }
    for (int64_t bit = 0; bit < packing.groupBits; ++bit) {
      words[group.word(bit, packing.wordBits)] |= ((number >> bit) & 1) << ((group.firstBit + bit) % packing.wordBits);
    }
  });
  context.setOutput(0, Array::fromInts(type, std::move(dims), words));
}

void evaluateUnpack(EvalContext& context) {
  const Array& input = context.input(0);
  const CodePacking packing = requireCodePacking(context, input.type());
  const Ints count = context.input(1).toInts();
  if (count.size() != 1 || packing.wordsFor(count[0]) != input.dims()[packing.axis]) {
    decline("the count does not fit the words");
  }
  Ints dims = input.dims();
  dims[packing.axis] = count[0];
  context.reserve(dims);
  Array codes(ElementType::Uint8, std::move(dims));
  const Ints words = input.toInts();
  forEachCodeGroup(packing, codes.dims(), input.dims(), [&](const CodeGroup& group) {
    int64_t number = 0;
    for (int64_t bit = 0; bit < packing.groupBits; ++bit) {
      number |= ((words[group.word(bit, packing.wordBits)] >> ((group.firstBit + bit) % packing.wordBits)) & 1) << bit;
    }
    for (size_t digit = 0; digit < static_cast<size_t>(packing.groupSize); ++digit, number /= packing.radix) {
      if (digit < group.codeCount) codes.bytes()[group.code(digit)] = static_cast<uint8_t>(number % packing.radix);
    }
    if (number != 0) decline("a group is out of range");
  });
  context.setOutput(0, std::move(codes));
}

}  // namespace netlathe::onnx
