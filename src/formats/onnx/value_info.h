#pragma once

// TypeProto and ValueInfoProto, in both directions.

#include <string>
#include <string_view>
#include <utility>

#include "base/element_type.h"
#include "formats/onnx/wire_reader.h"
#include "formats/onnx/wire_writer.h"
#include "ir/declaration.h"

namespace netlathe::wire {

/// A number that ElementType cannot hold is carried, and gives Undefined.
ElementType takeElementType(const Reader& field, std::string& extra);

DeclaredType readType(const Reader& message);
std::pair<std::string, Declaration> readValueInfo(Reader message);

void writeType(Writer& out, Key key, const DeclaredType& type);
void writeValueInfo(Writer& out, Key key, std::string_view name, const Declaration& declaration);

}  // namespace netlathe::wire
