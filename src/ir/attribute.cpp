#include "ir/attribute.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "tensor/compare.h"

namespace netlathe {
namespace {

template <typename T>
bool sameItem(const T& a, const T& b) {
  return a == b;
}
bool sameItem(float a, float b) { return std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b); }
bool sameItem(const TensorRef& a, const TensorRef& b) { return a == b || (a && b && sameTensor(*a, *b)); }
bool sameItem(const DeclaredTypeRef& a, const DeclaredTypeRef& b) { return a == b || (a && b && *a == *b); }
template <typename T>
bool sameItem(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(a, b, [](const T& x, const T& y) { return sameItem(x, y); });
}

}  // namespace

std::span<Graph* const> Attribute::graphs() const {
  if (const auto* one = as<Graph*>()) return {one, 1};
  if (const auto* many = as<std::vector<Graph*>>()) return *many;
  return {};
}

bool sameAttributeValue(const AttributeValue& a, const AttributeValue& b) {
  if (a.index() != b.index()) return false;
  return std::visit([&b]<typename T>(const T& item) { return sameItem(item, *std::get_if<T>(&b)); }, a);
}

Attributes withAttribute(Attributes attributes, std::string_view name, AttributeValue value) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  if (found == attributes.end()) {
    attributes.push_back({std::string(name), std::move(value)});
  } else {
    found->value = std::move(value);
  }
  return attributes;
}

Attributes withoutAttribute(Attributes attributes, std::string_view name) {
  std::erase_if(attributes, [name](const Attribute& attribute) { return attribute.name == name; });
  return attributes;
}

}  // namespace netlathe
