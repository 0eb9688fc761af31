#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/error.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/graph_reader.h"
#include "formats/onnx/onnx_format.h"
#include "ops/onnx/dialect.h"

namespace netlathe {
namespace wire {
namespace {

Opset readOpset(Reader message) {
  Opset opset;
  while (message.next()) {
    if (message.key() == opset_field::kDomain) {
      message.take(opset.domain, opset.extra);
    } else if (message.key() == opset_field::kVersion) {
      message.take(opset.version, opset.extra);
    } else {
      message.carry(opset.extra);
    }
  }
  return opset;
}

MetadataEntry readMetadataEntry(Reader message) {
  MetadataEntry entry;
  while (message.next()) {
    if (message.key() == entry_field::kKey) {
      message.take(entry.key, entry.extra);
    } else if (message.key() == entry_field::kValue) {
      message.take(entry.value, entry.extra);
    } else {
      message.carry(entry.extra);
    }
  }
  return entry;
}

/// All of a function but its body, which may call functions that come later.
Function* declareFunction(Reader message, Model& model) {
  Function read;
  while (message.next()) {
    switch (message.key()) {
      case function_field::kName:
        message.take(read.name, read.extra);
        break;
      case function_field::kDomain:
        message.take(read.domain, read.extra);
        break;
      case function_field::kOverload:
        message.take(read.overload, read.extra);
        break;
      case function_field::kAttributeName:
        read.attributeNames.emplace_back(message.text());
        break;
      case function_field::kOpset:
        read.opsets.push_back(readOpset(message.message()));
        break;
      default:
        if (!GraphReader::isFunctionBodyField(message.key())) message.carry(read.extra);
    }
  }
  Function* function = model.addFunction(read.domain, read.name, read.overload);
  read.body = function->body;
  *function = std::move(read);
  return function;
}

/// The messages that can only be read once the header is known.
struct ModelBodies {
  std::vector<Reader> graphParts;
  std::vector<std::pair<Reader, Function*>> functions;
};

ModelBodies readModelHeader(Reader message, Model& model) {
  Header& header = model.header;
  ModelBodies bodies;
  while (message.next()) {
    switch (message.key()) {
      case model_field::kIrVersion:
        message.take(header.irVersion, header.extra);
        break;
      case model_field::kProducerName:
        message.take(header.producerName, header.extra);
        break;
      case model_field::kProducerVersion:
        message.take(header.producerVersion, header.extra);
        break;
      case model_field::kDomain:
        message.take(header.domain, header.extra);
        break;
      case model_field::kModelVersion:
        message.take(header.modelVersion, header.extra);
        break;
      case model_field::kDoc:
        message.take(header.doc, header.extra);
        break;
      case model_field::kGraph:
        bodies.graphParts.push_back(message.message());
        break;
      case model_field::kOpset:
        header.opsets.push_back(readOpset(message.message()));
        break;
      case model_field::kMetadata:
        header.metadata.push_back(readMetadataEntry(message.message()));
        break;
      case model_field::kFunction:
        bodies.functions.emplace_back(message.message(), declareFunction(message.message(), model));
        break;
      default:
        message.carry(header.extra);
    }
  }
  if (bodies.graphParts.empty()) fail("the file holds no graph: it is truncated, or no ONNX model");
  if (header.lacksOpset()) fail("the model imports no opset: the file may be truncated");
  return bodies;
}

}  // namespace
}  // namespace wire

bool looksLikeOnnx(std::span<const uint8_t> head) {
  namespace field = wire::model_field;
  constexpr std::array kKeys{field::kIrVersion,    field::kProducerName, field::kProducerVersion, field::kDomain,
                             field::kModelVersion, field::kDoc,          field::kGraph,           field::kOpset,
                             field::kMetadata,     field::kFunction};
  // Text can pass for fields, but has no control characters, and every model has them among its first bytes.
  if (std::ranges::none_of(head, [](uint8_t byte) { return byte < '\t'; })) return false;
  for (bool isFirst = true; isFirst || head.size() >= wire::kLongestHeader; isFirst = false) {
    const wire::FieldHeader header = wire::decodeHeader(head);
    const auto known = std::ranges::find(kKeys, wire::numberOf(header.key), wire::numberOf);
    if (header.size == 0 || (known == kKeys.end() ? isFirst : *known != header.key)) return false;
    if (header.key == field::kGraph || header.bodySize() >= head.size() - header.size) break;
    head = head.subspan(header.size + static_cast<size_t>(header.bodySize()));
  }
  return true;
}

std::unique_ptr<Model> readOnnx(const SourceRef& source, const SourceOpener& opener) {
  auto model = std::make_unique<Model>(onnxDialect());
  PagedReader pages(source);
  const wire::ModelBodies bodies = wire::readModelHeader(wire::Reader(pages), *model);
  wire::GraphReader graphs(*model, opener);
  graphs.readMainGraph(bodies.graphParts);
  for (const auto& [message, function] : bodies.functions) graphs.readFunctionBody(message, *function);
  return model;
}

}  // namespace netlathe
