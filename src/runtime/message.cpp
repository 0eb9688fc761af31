#include "runtime/message.h"

#include <algorithm>
#include <cstdlib>

#include "base/error.h"

namespace netlathe {

void appendNames(Strings& message, const Strings& names) {
  message.push_back(cat(names.size()));
  message.insert(message.end(), names.begin(), names.end());
}

void appendTensor(Strings& message, const Array& array) {
  message.emplace_back(elementName(array.type()));
  message.push_back(join(array.dims(), " "));
  if (array.type() == ElementType::String) {
    message.insert(message.end(), array.strings().begin(), array.strings().end());
  } else {
    message.emplace_back(reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size());
  }
}

std::string MessageReader::text() {
  if (isAtEnd()) fail("the runtime's answer is incomplete");
  return std::move(fields_[next_++]);
}

double MessageReader::number() { return std::strtod(text().c_str(), nullptr); }

size_t MessageReader::count() { return std::strtoul(text().c_str(), nullptr, 10); }

Strings MessageReader::names() {
  Strings list;
  for (size_t left = count(); left > 0; --left) list.push_back(text());
  return list;
}

Array MessageReader::tensor() {
  const std::string typeName = text();
  const std::optional<ElementType> type = parseElementType(typeName);
  if (!type) fail("tensors of ", printable(typeName), " cannot be passed");
  const std::string sizes = text();
  Ints dims;
  for (const std::string_view size : splitWords(sizes)) {
    if (!size.empty()) dims.push_back(std::strtoll(size.data(), nullptr, 10));
  }
  Array array(*type, std::move(dims));
  for (std::string& word : array.strings()) word = text();
  if (*type == ElementType::String) return array;
  const std::string bytes = text();
  if (bytes.size() != array.bytes().size()) fail("the runtime gave a tensor of the wrong size");
  std::copy_n(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), array.bytes().data());
  return array;
}

}  // namespace netlathe
