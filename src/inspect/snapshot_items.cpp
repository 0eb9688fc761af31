#include "inspect/snapshot_items.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "analysis/weights.h"
#include "base/text.h"

namespace netlathe {
namespace {

constexpr int64_t kMostShownElements = 16;
constexpr int64_t kMostListedElements = 1024;
constexpr size_t kMostListedScales = 256;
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

Json firstElements(const Tensor& tensor) {
  const int64_t count = std::min(tensor.count(), kMostListedElements);
  Bytes packed(static_cast<size_t>(packedBytes(tensor.type, count)));
  if (count > 0) tensor.payload->read(0, packed);
  const Array first = makeTensor(tensor.type, {count}, ownedPayload(std::move(packed)))->load();
  Json list = Json::array();
  if (!isFloat(tensor.type)) {
    for (const int64_t element : first.toInts()) list.push_back(snapshotItem(element));
    return list;
  }
  for (const double element : first.toDoubles()) {
    const bool isWide = tensor.type == ElementType::Float64 && std::isfinite(element);
    list.push_back(isWide ? Json(element) : snapshotItem(static_cast<float>(element)));
  }
  return list;
}

void describeElements(const Tensor& tensor, Json& value) {
  if (holdsNumbers(tensor) && tensor.count() <= kMostShownElements) value["elements"] = firstElements(tensor);
}

void describeQuantization(const Type& type, Json& value) {
  if (!type.quantization || type.quantization->scales.empty()) return;
  const auto& [scales, zeroPoints, axis] = *type.quantization;
  const bool hasMany = std::ssize(scales) > kMostShownElements;
  Json& json = value[hasMany ? "manyScales" : "quantization"];
  for (const float scale : std::span(scales).first(std::min(scales.size(), kMostListedScales))) {
    json["scales"].push_back(snapshotItem(scale));
  }
  json["zeroPoints"] =
      Ints(zeroPoints.begin(), zeroPoints.begin() + std::min<ptrdiff_t>(std::ssize(zeroPoints), kMostListedScales));
  json["axis"] = axis;
  if (hasMany) json["count"] = scales.size();
}

}  // namespace netlathe
