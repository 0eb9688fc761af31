#include <algorithm>
#include <array>

#include "base/limits.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/onnx_format.h"
#include "formats/onnx/wire_reader.h"
#include "io/file_system.h"
#include "io/path.h"

namespace netlathe {
namespace wire {
namespace {

enum class Message : uint8_t { Model, Training, Function, Graph, Node, Attribute, Sparse, Tensor, Entry };

struct Nesting {
  Message outer;
  Key field;
  Message inner;
};

/// Every way from a model to the place of a tensor's data.
constexpr auto kWaysToData = std::to_array<Nesting>({
    {Message::Model, model_field::kGraph, Message::Graph},
    {Message::Model, model_field::kFunction, Message::Function},
    {Message::Model, model_field::kTraining, Message::Training},
    {Message::Training, training_field::kInitialization, Message::Graph},
    {Message::Training, training_field::kAlgorithm, Message::Graph},
    {Message::Function, function_field::kNode, Message::Node},
    {Message::Function, function_field::kAttributeDefault, Message::Attribute},
    {Message::Graph, graph_field::kNode, Message::Node},
    {Message::Graph, graph_field::kInitializer, Message::Tensor},
    {Message::Graph, graph_field::kSparseInitializer, Message::Sparse},
    {Message::Node, node_field::kAttribute, Message::Attribute},
    {Message::Attribute, attribute_field::kTensor, Message::Tensor},
    {Message::Attribute, attribute_field::kTensors, Message::Tensor},
    {Message::Attribute, attribute_field::kGraph, Message::Graph},
    {Message::Attribute, attribute_field::kGraphs, Message::Graph},
    {Message::Attribute, attribute_field::kSparseTensor, Message::Sparse},
    {Message::Attribute, attribute_field::kSparseTensors, Message::Sparse},
    {Message::Sparse, sparse_field::kValues, Message::Tensor},
    {Message::Sparse, sparse_field::kIndices, Message::Tensor},
    {Message::Tensor, tensor_field::kExternalData, Message::Entry},
});

/// Protobuf itself reads no deeper than 100 messages.
constexpr size_t kDeepestMessage = 4 * kMaxNesting;

void addLocation(Reader entry, std::set<std::string>& locations) {
  bool isLocation = false;
  std::optional<std::string> path;
  while (entry.next()) {
    if (entry.key() == entry_field::kKey) isLocation = entry.text() == "location";
    if (entry.key() == entry_field::kValue) path = confinedPath(entry.text());
  }
  if (isLocation && path) locations.insert(*path);
}

void addLocations(Reader message, Message kind, size_t depth, std::set<std::string>& locations) {
  if (kind == Message::Entry) return addLocation(message, locations);
  while (depth < kDeepestMessage && message.next()) {
    for (const Nesting& way : kWaysToData) {
      if (way.outer == kind && way.field == message.key())
        addLocations(message.message(), way.inner, depth + 1, locations);
    }
  }
}

}  // namespace
}  // namespace wire

std::set<std::string> dataLocationsIn(const SourceRef& source) {
  std::set<std::string> locations;
  PagedReader pages(source);
  try {
    wire::addLocations(wire::Reader(pages), wire::Message::Model, 0, locations);
  } catch (const ReadError&) {
    throw;
  } catch (const Error&) {
    // What follows the damage is of no use to any reader.
  }
  return locations;
}

}  // namespace netlathe
