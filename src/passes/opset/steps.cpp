#include "passes/opset/steps.h"

#include <algorithm>
#include <utility>

namespace netlathe::onnx {
namespace {

/// A signature does not show a change of meaning, so it is trusted only as far as the changelog has been read.
constexpr int kNewestReviewedOpset = 29;

constexpr VersionStep kOnlyTypesChange{};

bool haveSameForm(const Signature& a, const Signature& b) {
  const auto sameAttribute = [](const AttributeSignature& x, const AttributeSignature& y) {
    return x.name == y.name && x.kind == y.kind && x.required == y.required;
  };
  return std::ranges::equal(a.inputs, b.inputs, {}, &Parameter::presence, &Parameter::presence) &&
         std::ranges::equal(a.outputs, b.outputs, {}, &Parameter::presence, &Parameter::presence) &&
         std::ranges::equal(a.attributes, b.attributes, sameAttribute);
}

bool readsAs(const Attribute& attribute, std::string_view text) {
  const auto matches = [text](const auto& value) { return cat(value) == text; };
  if (const auto* number = attribute.as<int64_t>()) return matches(*number);
  if (const auto* number = attribute.as<float>()) return matches(*number);
  if (const auto* word = attribute.as<std::string>()) return matches(*word);
  return attribute.as<Ints>() && std::ranges::all_of(*attribute.as<Ints>(), matches);
}

}  // namespace

void NodeForm::setInput(size_t index, Value* value) {
  inputs.resize(std::max(inputs.size(), index + 1));
  inputs[index] = value;
}

void NodeForm::set(std::string_view name, AttributeValue value) {
  attributes = withAttribute(std::move(attributes), name, std::move(value));
}

void NodeForm::drop(std::string_view name) { attributes = withoutAttribute(std::move(attributes), name); }

const VersionStep* findStep(const Signature& older, const Signature& newer) {
  for (const VersionStep& step : versionSteps()) {
    if (step.since == newer.since && std::ranges::count(splitWords(step.operators), newer.name) > 0) return &step;
  }
  return newer.since <= kNewestReviewedOpset && haveSameForm(older, newer) ? &kOnlyTypesChange : nullptr;
}

void dropNeutralAttributes(NodeForm& form, const VersionStep& step, const Signature& destination) {
  if (step.neutral.empty()) return;
  for (const std::string_view entry : splitWords(step.neutral)) {
    const std::string_view name = entry.substr(0, entry.find('='));
    const std::string_view value = entry.substr(name.size() + 1);
    const auto given = std::ranges::find(form.attributes, name, &Attribute::name);
    if (given == form.attributes.end() ||
        std::ranges::count(destination.attributes, name, &AttributeSignature::name) > 0) {
      continue;
    }
    if (value != "*" && !readsAs(*given, value)) refuseNode("its ", name, " is not ", value);
    form.attributes.erase(given);
  }
}

}  // namespace netlathe::onnx
