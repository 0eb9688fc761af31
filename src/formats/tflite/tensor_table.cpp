#include "formats/tflite/tensor_table.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "ops/tflite/dialect.h"
#include "ops/tflite/layout.h"

namespace netlathe::tflite {
namespace {

/// By TFLite's numbers.
constexpr auto kElementTypes = [] {
  using enum ElementType;
  return std::array{Float32,   Float16, Int32,    Uint8,      Int64,  String,       Bool,      Int16,
                    Complex64, Int8,    Float64,  Complex128, Uint64, Undefined,    Undefined, Uint32,
                    Uint16,    Int4,    BFloat16, Int2,       Uint4,  Float8E4M3FN, Float8E5M2};
}();

ElementType elementForNumber(int64_t number) {
  if (number < 0) fail("a tensor has the type ", number);
  const auto index = static_cast<size_t>(number);
  const bool isListed = index < kElementTypes.size() && kElementTypes[index] != ElementType::Undefined;
  return isListed ? kElementTypes[index] : static_cast<ElementType>(kFirstUnlistedType + number);
}

int64_t numberOfElement(ElementType type, const Value& value) {
  if (static_cast<int64_t>(type) >= kFirstUnlistedType) return static_cast<int64_t>(type) - kFirstUnlistedType;
  if (type == ElementType::Undefined) fail("the type of ", quote(value.name), " is not known; state it with 'given'");
  const auto index = std::ranges::find(kElementTypes, type) - kElementTypes.begin();
  if (index == std::ssize(kElementTypes))
    fail("TFLite has no type ", elementName(type), ", which ", quote(value.name), " has");
  return index;
}

/// A size that the signature leaves open is unknown, and its placeholder stays in the table.
std::optional<std::vector<DeclaredDim>> takeSizes(Record& table, bool hasData) {
  const Ints shape = table.numbers("shape");
  const Ints signature = table.numbers("shape_signature");
  const std::optional<int64_t> count = checkedCount(shape);
  if (std::max(shape.size(), signature.size()) > kMaxRank) {
    fail("the tensor ", quote(table.text("name")), " has more than ", kMaxRank, " axes");
  }
  if (hasData && (!count || *count > kMaxElements)) {
    fail("the sizes of the tensor ", quote(table.text("name")), " are negative or too large");
  }
  const auto agree = [hasData](int64_t size, int64_t stated) { return size == stated || (stated == -1 && !hasData); };
  const bool isRanked = hasData || !shape.empty() || table.number("has_rank") != 0;
  if (!count || !isRanked || (!signature.empty() && !std::ranges::equal(shape, signature, agree))) return std::nullopt;
  std::vector<DeclaredDim> sizes;
  for (const int64_t size : signature.empty() ? shape : signature) {
    sizes.push_back({size < 0 ? std::nullopt : std::optional(size)});
  }
  if (signature.empty() || signature == shape) table.take("shape");
  return sizes;
}

void putSizes(Record& table, const std::vector<DeclaredDim>& sizes, const Value& value) {
  Ints signature;
  for (const DeclaredDim& size : sizes) signature.push_back(size.number.value_or(-1));
  const Ints shape = std::ranges::count(signature, -1) == 0 ? signature : storedShape(value, table);
  if (!shape.empty() || table.entries().empty() || table.find("shape")) table.setNumbers("shape", shape);
  if (signature != shape || !table.numbers("shape_signature").empty()) table.setNumbers("shape_signature", signature);
  if (shape.empty() && !value.tensor) table.setNumber("has_rank", 1);
}

std::shared_ptr<const Quantization> takeQuantization(Record& table) {
  if (!table.find("quantization")) return nullptr;
  Record& parameters = table.entry("quantization").records[0];
  if (parameters.text("scale").empty()) return nullptr;
  const std::string scales = parameters.take("scale").bytes;
  Quantization quantization{Floats(scales.size() / sizeof(float)), parameters.take("zero_point").numbers(),
                            parameters.take("quantized_dimension").number};
  std::memcpy(quantization.scales.data(), scales.data(), scales.size());
  if (parameters.entries().empty()) table.erase("quantization");
  return std::make_shared<const Quantization>(std::move(quantization));
}

void putQuantization(Record& table, const Quantization& quantization) {
  Record::Entry& entry = table.entry("quantization");
  Record& parameters = entry.records.empty() ? entry.records.emplace_back(targetOf(*entry.field)) : entry.records[0];
  parameters.entry("scale").bytes.assign(reinterpret_cast<const char*>(quantization.scales.data()),
                                         quantization.scales.size() * sizeof(float));
  if (!quantization.zeroPoints.empty()) parameters.setNumbers("zero_point", quantization.zeroPoints);
  parameters.setNumber("quantized_dimension", quantization.axis);
}

}  // namespace

void declareFromTable(Value& value, Record table, bool hasData) {
  DeclaredType type{.kind = TypeKind::Tensor,
                    .element = elementForNumber(table.take("type").number),
                    .shape = takeSizes(table, hasData)};
  value.type = typeOf(type);
  value.type.quantization = takeQuantization(table);
  table.setNumber("unnamed", int64_t{!table.find("name")});
  if (table.text("name") == value.name) table.erase("name");
  type.extra = notesOf(table);
  value.declaration = std::make_shared<const Declaration>(Declaration{std::move(type)});
}

Record tableOfValue(const Value& value) {
  Record table = tensorNotes(value);
  DeclaredType type = value.declaration ? value.declaration->type.value_or(DeclaredType()) : DeclaredType();
  if (value.kind() == ValueKind::Constant && (value.tensor->isLoadable() || !value.declaration)) {
    // The file may leave the sizes of a weight unsaid, by a signature that does not fit them.
    const bool isUnsaid = type.kind == TypeKind::Tensor && !type.shape && table.numbers("shape") == value.tensor->dims;
    if (!isUnsaid) type = declare(value.type);
  }
  if (type.shape) putSizes(table, *type.shape, value);
  table.setNumber("type", numberOfElement(type.element, value));
  if (value.type.quantization) putQuantization(table, *value.type.quantization);
  if (!table.find("name") && table.number("unnamed") == 0) table.entry("name").bytes = value.name;
  return table;
}

const Record* quantizationDetails(const Record& table) {
  for (const Record& parameters : table.records("quantization")) {
    if (parameters.find("details")) return parameters.records("details").data();
  }
  return nullptr;
}

std::vector<std::string_view> tensorFieldsOf(const Record& details) {
  std::vector<std::string_view> names;
  for (const std::string_view name : {"scales", "zero_points"}) {
    if (details.table().field(name) && details.number(name) >= 0) names.push_back(name);
  }
  return names;
}

TensorRef carriedTensor(ElementType type, Ints dims, const PayloadRef& data, Encoding encoding) {
  const PayloadRef payload = data ? data : ownedPayload({});
  const TensorRef bytes = makeTensor(ElementType::Uint8, {static_cast<int64_t>(payload->size())}, payload);
  return std::make_shared<const Tensor>(
      Tensor{.type = type, .dims = std::move(dims), .sparse = SparseParts{.values = bytes}, .encoding = encoding});
}

PayloadRef storedBytes(const Value& value) {
  if (!value.tensor) return nullptr;
  const Tensor& tensor = value.tensor->sparse ? *value.tensor->sparse->values : *value.tensor;
  if (!tensor.strings.empty() || (value.tensor->sparse && value.tensor->sparse->indices)) {
    fail("the constant ", quote(value.name), " is not in the form in which TFLite stores strings and sparse tensors");
  }
  return tensor.payload && tensor.payload->size() > 0 ? tensor.payload : nullptr;
}

}  // namespace netlathe::tflite
