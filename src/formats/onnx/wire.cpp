#include "formats/onnx/wire.h"

#include <cstring>
#include <limits>

#include "base/error.h"

namespace netlathe::wire {
namespace {

size_t fixedWidth(Kind kind) { return kind == Kind::Fixed32 ? sizeof(uint32_t) : sizeof(uint64_t); }

}  // namespace

FieldHeader decodeHeader(std::span<const uint8_t> bytes) {
  uint64_t key = 0;
  const size_t keySize = decodeVarint(bytes, key);
  if (keySize == 0 || key > std::numeric_limits<Key>::max() || numberOf(static_cast<Key>(key)) == 0) return {};
  bytes = bytes.subspan(keySize);

  FieldHeader header{.key = static_cast<Key>(key)};
  const Kind kind = kindOf(header.key);
  size_t valueSize = 0;
  if (kind == Kind::Varint || kind == Kind::Delimited) {
    valueSize = decodeVarint(bytes, header.value);
  } else if ((kind == Kind::Fixed32 || kind == Kind::Fixed64) && bytes.size() >= fixedWidth(kind)) {
    valueSize = fixedWidth(kind);
    std::memcpy(&header.value, bytes.data(), valueSize);
  }
  if (valueSize > 0) header.size = keySize + valueSize;
  return header;
}

void appendValue(std::string& out, Kind kind, uint64_t value) {
  if (kind == Kind::Varint || kind == Kind::Delimited) {
    appendVarint(out, value);
  } else {
    out.append(reinterpret_cast<const char*>(&value), fixedWidth(kind));
  }
}

void appendHeader(std::string& out, Key key, uint64_t value) {
  appendVarint(out, key);
  appendValue(out, kindOf(key), value);
}

void markAbsent(std::string& extra, Key key) { appendHeader(extra, kAbsenceMark, numberOf(key)); }

bool isMarkedAbsent(std::string_view extra, Key key) {
  for (FieldHeader header; !extra.empty();) {
    takeField(extra, header);
    if (header.key == kAbsenceMark && header.value == numberOf(key)) return true;
  }
  return false;
}

std::string_view takeField(std::string_view& fields, FieldHeader& header) {
  header = decodeHeader(bytesOf(fields));
  if (header.size == 0 || header.bodySize() > fields.size() - header.size) {
    fail("the extra bytes that the model carries are not protobuf fields");
  }
  const std::string_view field = fields.substr(0, header.size + static_cast<size_t>(header.bodySize()));
  fields.remove_prefix(field.size());
  return field;
}

}  // namespace netlathe::wire
