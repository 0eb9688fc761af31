#include "edit/demands.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"
#include "edit/misfit.h"
#include "inspect/operator_form.h"
#include "options/assignment.h"

namespace netlathe {
namespace {

/// The sizes that the letters of a demand stand for.
using Letters = std::array<std::optional<Dim>, 26>;

int64_t demandedNumber(std::string_view text) {
  int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

bool fitsPattern(const Dims& sizes, std::string_view pattern, Letters& letters) {
  const Strings words = splitAt(pattern, "[,]");
  const auto gap = static_cast<size_t>(std::ranges::find(words, "...") - words.begin());
  if (gap == words.size() ? sizes.size() != words.size() : sizes.size() + 1 < words.size()) return false;
  Letters bound = letters;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    if (index == gap || word == "_") continue;
    const Dim size = sizes[index < gap ? index : sizes.size() - (words.size() - index)];
    const bool isLetter = word[0] >= 'a';
    if (isLetter && !bound[static_cast<size_t>(word[0] - 'a')]) bound[static_cast<size_t>(word[0] - 'a')] = size;
    if (provablyDifferent(size, isLetter ? *bound[static_cast<size_t>(word[0] - 'a')] : demandedNumber(word))) {
      return false;
    }
  }
  letters = bound;
  return true;
}

bool fitsShape(const Value& operand, const Value* first, std::string_view pattern, Letters& letters) {
  if (pattern == "1")
    return fitsPattern(*operand.shape(), "[]", letters) || fitsPattern(*operand.shape(), "[1]", letters);
  if (pattern[0] == '[') return fitsPattern(*operand.shape(), pattern, letters);
  if (pattern == "*" || !first || !first->shape()) return true;
  return operand.rank() == first->rank() &&
         (pattern == "~" ||
          std::ranges::equal(*operand.shape(), *first->shape(), [](Dim a, Dim b) { return !provablyDifferent(a, b); }));
}

std::string labelOfOperand(const Node& node, size_t index) {
  const std::string_view name = operandName(node.op(), index);
  return name.empty() ? cat("operand ", index) : quote(name);
}

std::string findUnfitShape(const Node& node, std::string_view shapes) {
  Letters letters;
  const auto patterns = splitWords(shapes);
  for (size_t index = 0; index < patterns.size(); ++index) {
    const Value* operand = node.input(index);
    const auto fits = [&](const std::string& pattern) { return fitsShape(*operand, node.input(0), pattern, letters); };
    if (!operand || !operand->shape() || std::ranges::any_of(splitAt(patterns[index], "|"), fits)) continue;
    const std::string_view pattern = patterns[index];
    const std::string wanted = pattern == "1"   ? "a single element"
                               : pattern == "=" ? "the shape of the first"
                               : pattern == "~" ? "the rank of the first"
                                                : cat("the shape ", join(splitAt(pattern, "|"), " or "));
    return cat("cannot take ", describeOperands(node), ": ", labelOfOperand(node, index), " must have ", wanted);
  }
  return {};
}

std::string findUnfitAttribute(const Node& node, std::string_view demand, bool absentIsZero) {
  const size_t sign = demand.find_first_of("=>#");
  const std::string_view name = demand.substr(0, sign);
  const std::string_view bound = demand.substr(sign + 1);
  const auto* one = node.attributeAs<int64_t>(name);
  const auto* many = node.attributeAs<Ints>(name);
  if (demand[sign] == '#') {
    return many && std::ssize(*many) != demandedNumber(bound) ? cat("needs ", bound, " numbers as its ", name) : "";
  }
  Ints numbers = many ? *many : one ? Ints{*one} : Ints(size_t{absentIsZero}, 0);
  std::string label(name);
  if (name[0] == '@') {
    const auto index = static_cast<size_t>(demandedNumber(name.substr(1)));
    numbers = node.input(index) ? node.input(index)->ints().value_or(Ints{}) : Ints{};
    if (!numbers.empty()) label = labelOfOperand(node, index);
  }
  for (const int64_t number : numbers) {
    const Strings allowed = splitAt(bound, "|");
    if (demand[sign] == '>' && number <= demandedNumber(bound)) {
      return cat("cannot have ", number, " as its ", label, ": that must be ", demandedNumber(bound) + 1, " or more");
    }
    if (demand[sign] == '=' && std::ranges::count(allowed, cat(number)) == 0) {
      return cat("cannot have ", number, " as its ", label, ": that must be ", join(allowed, " or "));
    }
  }
  return {};
}

bool fitsElement(const Value& value, const Value* first, const std::string& word) {
  if (word == "*" || value.element() == ElementType::Undefined) return true;
  if (word == "=") return value.element() == first->element() && !value.type.quantization == !first->type.quantization;
  if (word[0] != 'q') return word == elementName(value.element());
  return value.type.quantization && cat(word[1] == 'u' ? "" : "i", word.substr(1)) == elementName(value.element());
}

/// The place of the first value that is missing, of another type, or one too many.
std::optional<size_t> findUnfitElement(const Node& node, std::span<Value* const> values, std::string_view types) {
  const auto words = splitWords(types);
  for (size_t index = 0; !words.empty() && index < std::max(values.size(), words.size()); ++index) {
    if (index >= words.size() && !words.back().ends_with('+')) return index;
    const std::string_view word = words[std::min(index, words.size() - 1)];
    const Value* value = index < values.size() ? values[index] : nullptr;
    const auto fits = [&](const std::string& each) { return fitsElement(*value, node.input(0), each); };
    if (value ? std::ranges::none_of(splitAt(word, "|?+"), fits) : word.find('?') == word.npos) return index;
  }
  return std::nullopt;
}

std::string findUnfitType(const Node& node, const Demand& demand) {
  if (const auto index = findUnfitElement(node, node.inputs(), demand.types)) {
    if (!node.input(*index)) return cat("would lack ", labelOfOperand(node, *index));
    const bool lacksScales = elementBits(node.input(*index)->element()) <= 16 &&
                             isInteger(node.input(*index)->element()) && !node.input(*index)->type.quantization;
    return cat("cannot take ", describeOperands(node), ": LiteRT has no kernel for that as ",
               labelOfOperand(node, *index), lacksScales ? " without a scale" : "");
  }
  const auto index = findUnfitElement(node, node.outputs(), demand.results);
  if (!index) return {};
  if (!node.output(*index)) return cat("would lack result ", *index);
  return cat("cannot make ", elementName(node.output(*index)->element()), " of ", describeOperands(node));
}

}  // namespace

std::string findUnmetDemand(const Node& node, std::span<const Demand> demands) {
  for (const Demand& demand : demands) {
    const bool isNamed = !demand.operators.empty();
    if (isNamed && !hasWord(demand.operators, node.op().type)) continue;
    std::string misfit = findUnfitType(node, demand);
    if (misfit.empty()) misfit = findUnfitShape(node, demand.shapes);
    for (const std::string_view attribute : splitWords(node.attributes.empty() && !isNamed ? "" : demand.attributes)) {
      // A TFLite file leaves out the options that are 0.
      if (misfit.empty()) misfit = findUnfitAttribute(node, attribute, !demand.types.empty());
    }
    if (!misfit.empty()) return misfit;
  }
  return {};
}

std::string findBrokenTie(const Node& node, std::span<const Tie> ties) {
  for (const Tie& tie : ties) {
    if (hasWord(tie.operators, node.op().type) && tie.isBroken(node))
      return cat("cannot take ", describeOperands(node), ": ", tie.fault);
  }
  return {};
}

}  // namespace netlathe
