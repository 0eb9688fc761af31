#include "ir/call.h"

#include <algorithm>

#include "ir/model.h"

namespace netlathe {

bool refersToCaller(const Node& node) {
  return std::ranges::any_of(node.attributes,
                             [](const Attribute& attribute) { return attribute.as<AttributeReference>() != nullptr; });
}

std::optional<Attributes> attributesDuringCall(const Node& node, const Node& call) {
  const Attributes& defaults = call.op().function->attributeDefaults;
  Attributes bound;
  for (const Attribute& attribute : node.attributes) {
    const auto* reference = attribute.as<AttributeReference>();
    if (!reference) {
      bound.push_back(attribute);
      continue;
    }
    const Attribute* source = call.attribute(reference->name);
    const auto fallback = std::ranges::find(defaults, reference->name, &Attribute::name);
    if (!source && fallback != defaults.end()) source = &*fallback;
    if (!source) continue;
    if (source->as<AttributeReference>() || !source->graphs().empty()) return std::nullopt;
    bound.push_back({attribute.name, source->value, source->extra});
  }
  return bound;
}

}  // namespace netlathe
