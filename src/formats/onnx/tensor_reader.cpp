#include "formats/onnx/tensor_reader.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <system_error>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/typed_field.h"
#include "formats/onnx/value_info.h"
#include "io/path.h"

namespace netlathe::wire {
namespace {

constexpr std::array kTypedFields{tensor_field::kFloats, tensor_field::kInt32s, tensor_field::kInt64s,
                                  tensor_field::kDoubles, tensor_field::kUint64s};

void appendPayloadBytes(std::string& text, const Payload& payload) {
  const size_t start = text.size();
  text.resize(start + static_cast<size_t>(payload.size()));
  payload.read(0, {reinterpret_cast<uint8_t*>(text.data()) + start, text.size() - start});
}

/// The values of one typed field as a packed run. It stays in the file if it is one run there.
class TypedRun {
 public:
  void add(const Reader& field) {
    const bool isPacked = kindOf(field.key()) == Kind::Delimited;
    if (isPacked && isEmpty()) {
      whole_ = field.payload();
      return;
    }
    if (whole_) appendPayloadBytes(gathered_, *std::exchange(whole_, nullptr));
    if (isPacked) {
      gathered_ += field.text();
    } else {
      appendValue(gathered_, kindOf(field.key()), field.bits());
    }
  }

  bool isEmpty() const { return !whole_ && gathered_.empty(); }

  PayloadRef take() {
    if (whole_) return std::exchange(whole_, nullptr);
    const std::string gathered = std::exchange(gathered_, {});
    return ownedPayload(Bytes(gathered.begin(), gathered.end()));
  }

 private:
  PayloadRef whole_;
  std::string gathered_;
};

class TypedRuns {
 public:
  /// Null if the key, packed or not, is of no typed field.
  TypedRun* find(Key key) {
    for (size_t index = 0; index < kTypedFields.size(); ++index) {
      if (key == kTypedFields[index] || key == packed(kTypedFields[index])) return &runs_[index];
    }
    return nullptr;
  }

  /// Those that were not taken: of an unlisted type, or beside the field that counts.
  void carryRest(std::string& extra) {
    for (size_t index = 0; index < kTypedFields.size(); ++index) {
      if (runs_[index].isEmpty()) continue;
      const PayloadRef body = runs_[index].take();
      appendHeader(extra, packed(kTypedFields[index]), body->size());
      appendPayloadBytes(extra, *body);
    }
  }

 private:
  std::array<TypedRun, kTypedFields.size()> runs_;
};

/// Like any field of elements that is not the one of the tensor's type.
void carryStrings(Tensor& tensor) {
  for (const std::string& text : tensor.strings) {
    appendHeader(tensor.extra, tensor_field::kStrings, text.size());
    tensor.extra += text;
  }
  tensor.strings.clear();
}

std::string describeTensor(const Tensor& tensor) {
  return tensor.name.empty() ? "an unnamed tensor" : cat("the tensor ", quote(tensor.name));
}

std::string describeTensorType(const Tensor& tensor) {
  return cat(elementName(tensor.type), '[', join(tensor.dims, ","), ']');
}

void checkTensorDims(const Tensor& tensor) {
  if (tensor.dims.size() > kMaxRank) fail(describeTensor(tensor), " has more than ", kMaxRank, " dimensions");
  if (std::ranges::any_of(tensor.dims, [](int64_t dim) { return dim < 0; })) {
    fail(describeTensor(tensor), " has a negative size: ", describeTensorType(tensor));
  }
  if (checkedCount(tensor.dims).value_or(kMaxElements + 1) > kMaxElements) {
    fail(describeTensor(tensor), " has too many elements: ", describeTensorType(tensor));
  }
}

void checkTensorElements(const Tensor& tensor) {
  if (tensor.type == ElementType::String) {
    if (tensor.payload) fail(describeTensor(tensor), " holds strings as raw bytes");
    if (std::cmp_equal(tensor.strings.size(), tensor.count())) return;
    fail(describeTensor(tensor), " holds ", tensor.strings.size(), " strings, but is ", describeTensorType(tensor));
  }
  if (elementBits(tensor.type) == 0) return;
  if (!tensor.payload) fail(describeTensor(tensor), " does not hold the elements of ", describeTensorType(tensor));
  const uint64_t needed = packedBytes(tensor.type, tensor.count());
  if (tensor.payload->size() == needed) return;
  fail(describeTensor(tensor), " holds ", tensor.payload->size(), " bytes, but ", describeTensorType(tensor), " needs ",
       needed);
}

uint64_t parseByteCount(const Tensor& tensor, std::string_view what, const std::string& text) {
  uint64_t count = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  if (error != std::errc{} || stop != end) fail(describeTensor(tensor), " has the invalid ", what, ' ', quote(text));
  return count;
}

}  // namespace

std::shared_ptr<Tensor> TensorReader::readDense(Reader message) {
  auto tensor = std::make_shared<Tensor>();
  TypedRuns runs;
  ExternalPlace place;
  while (message.next()) {
    switch (message.key()) {
      case tensor_field::kDims:
      case packed(tensor_field::kDims):
        message.appendInts(tensor->dims);
        break;
      case tensor_field::kType:
        tensor->type = takeElementType(message, tensor->extra);
        break;
      case tensor_field::kName:
        message.take(tensor->name, tensor->extra);
        break;
      case tensor_field::kRaw:
        tensor->payload = message.payload();
        break;
      case tensor_field::kStrings:
        tensor->strings.emplace_back(message.text());
        break;
      case tensor_field::kExternalData:
        readPlace(message.message(), place);
        break;
      default:
        if (message.key() == tensor_field::kLocation && message.number() == kExternalLocation) {
          tensor->encoding = Encoding::External;
        } else if (TypedRun* run = runs.find(message.key())) {
          run->add(message);
        } else {
          message.carry(tensor->extra);
        }
    }
  }
  checkTensorDims(*tensor);

  // Some exporters leave an empty raw_data beside the field that holds the elements.
  const bool needsBytes = elementBits(tensor->type) > 0 && tensor->count() > 0;
  const Key typedField = typedFieldFor(tensor->type);
  const bool isTyped = tensor->type == ElementType::String || (needsBytes && !runs.find(typedField)->isEmpty());
  if (isTyped && tensor->payload && tensor->payload->size() == 0) {
    tensor->payload = nullptr;
    appendHeader(tensor->extra, tensor_field::kRaw, 0);
  }

  if (tensor->encoding == Encoding::External) {
    tensor->payload = openExternal(*tensor, place);
  } else if (!tensor->payload && typedField != 0) {
    tensor->encoding = Encoding::TypedField;
    tensor->payload = decodeTypedField(tensor->type, tensor->count(), runs.find(typedField)->take());
  }
  runs.carryRest(tensor->extra);
  if (tensor->type != ElementType::String) carryStrings(*tensor);
  checkTensorElements(*tensor);
  return tensor;
}

std::shared_ptr<Tensor> TensorReader::readSparse(Reader message) {
  auto tensor = std::make_shared<Tensor>();
  SparseParts parts;
  while (message.next()) {
    switch (message.key()) {
      case sparse_field::kValues:
        parts.values = readDense(message.message());
        break;
      case sparse_field::kIndices:
        parts.indices = readDense(message.message());
        break;
      case sparse_field::kDims:
      case packed(sparse_field::kDims):
        message.appendInts(tensor->dims);
        break;
      default:
        message.carry(tensor->extra);
    }
  }
  if (!parts.values) fail("a sparse tensor has no values");
  tensor->type = parts.values->type;
  tensor->name = parts.values->name;
  tensor->sparse = std::move(parts);
  checkTensorDims(*tensor);
  return tensor;
}

void TensorReader::readPlace(Reader entry, ExternalPlace& place) {
  std::string key;
  std::string value;
  while (entry.next()) {
    if (entry.key() == entry_field::kKey) key = entry.text();
    if (entry.key() == entry_field::kValue) value = entry.text();
  }
  // Any other key, such as a checksum, describes a file that the output does not refer to.
  if (key == "location") {
    place.location = std::move(value);
  } else if (key == "offset") {
    place.offset = std::move(value);
  } else if (key == "length") {
    place.length = std::move(value);
  }
}

PayloadRef TensorReader::openExternal(const Tensor& tensor, const ExternalPlace& place) {
  if (place.location.empty()) fail(describeTensor(tensor), " is external, but names no data file");
  const SourceRef& source = dataFile(place.location);
  const uint64_t size = source->size();
  const uint64_t offset = place.offset ? parseByteCount(tensor, "offset", *place.offset) : 0;
  uint64_t length = place.length ? parseByteCount(tensor, "length", *place.length) : 0;
  if (length == 0) {
    length = elementBits(tensor.type) > 0 ? packedBytes(tensor.type, tensor.count()) : size - std::min(size, offset);
  }
  if (offset > size || length > size - offset) {
    fail("the data file ", quote(place.location), " is truncated: it has ", size, " bytes, but ",
         describeTensor(tensor), " needs ", length, " at offset ", offset);
  }
  return rangePayload({source, offset, length});
}

const SourceRef& TensorReader::dataFile(const std::string& location) {
  const std::optional<std::string> path = confinedPath(location);
  if (!path) fail("the data file ", quote(location), " lies outside the model's folder");
  SourceRef& source = dataFiles_[*path];
  if (!source && opener_) source = opener_(*path);
  if (!source) fail("the data file ", quote(location), " is missing: it must be given together with the model");
  return source;
}

}  // namespace netlathe::wire
