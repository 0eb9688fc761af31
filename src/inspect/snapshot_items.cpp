#include "inspect/snapshot_items.h"

#include <cmath>
#include <cstdlib>

#include "analysis/weights.h"
#include "base/text.h"

namespace netlathe {
namespace {

constexpr int64_t kMostShownElements = 16;
constexpr int64_t kLargestExactInteger = (int64_t{1} << 53) - 1;

/// What a JavaScript number or JSON cannot hold is given as text.
Json snapshotItem(int64_t number) {
  return number > kLargestExactInteger || number < -kLargestExactInteger ? Json(cat(number)) : Json(number);
}

Json snapshotItem(float number) {
  const std::string text = formatNumber(number);
  return std::isfinite(number) ? Json(std::strtod(text.c_str(), nullptr)) : Json(text);
}

Json snapshotItem(const std::string& text) { return text; }

Json snapshotItem(const TensorRef& tensor) { return cat(elementName(tensor->type), '[', join(tensor->dims, ","), ']'); }

/// Sets `kind` and `value` if the attribute holds a T or a list of them.
template <typename T>
void describeAttributeAs(const Attribute& attribute, std::string_view kind, Json& json) {
  if (const T* one = attribute.as<T>()) {
    json["kind"] = kind;
    json["value"] = snapshotItem(*one);
  } else if (const auto* many = attribute.as<std::vector<T>>()) {
    json["kind"] = cat(kind, 's');
    Json& list = json["value"] = Json::array();
    for (const T& item : *many) list.push_back(snapshotItem(item));
  }
}

}  // namespace

Json describeAttribute(const Attribute& attribute) {
  Json json;
  json["name"] = attribute.name;
  json["kind"] = "other";
  describeAttributeAs<int64_t>(attribute, "int", json);
  describeAttributeAs<float>(attribute, "float", json);
  describeAttributeAs<std::string>(attribute, "string", json);
  describeAttributeAs<TensorRef>(attribute, "tensor", json);
  return json;
}

void describeElements(const Tensor& tensor, Json& value) {
  if (!holdsNumbers(tensor) || tensor.count() > kMostShownElements) return;
  Json& list = value["elements"] = Json::array();
  if (!isFloat(tensor.type)) {
    for (const int64_t element : tensor.load().toInts()) list.push_back(snapshotItem(element));
    return;
  }
  for (const double element : tensor.load().toDoubles()) {
    const bool isWide = tensor.type == ElementType::Float64 && std::isfinite(element);
    list.push_back(isWide ? Json(element) : snapshotItem(static_cast<float>(element)));
  }
}

void describeQuantization(const Type& type, Json& value) {
  if (!type.quantization || std::ssize(type.quantization->scales) > kMostShownElements) return;
  Json& quantization = value["quantization"];
  for (const float scale : type.quantization->scales) quantization["scales"].push_back(snapshotItem(scale));
  quantization["zeroPoints"] = type.quantization->zeroPoints;
  quantization["axis"] = type.quantization->axis;
}

}  // namespace netlathe
