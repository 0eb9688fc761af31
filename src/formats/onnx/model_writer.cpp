#include <bit>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/error.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/onnx_format.h"
#include "formats/onnx/tensor_writer.h"
#include "formats/onnx/value_info.h"

namespace netlathe {
namespace wire {
namespace {

/// Protobuf stops at 2 GiB. The margin lets other tools add to the model.
constexpr uint64_t kLargestModelFile = (uint64_t{2} << 30) - (uint64_t{1} << 20);

class ModelWriter {
 public:
  ModelWriter(const std::string& dataName, Spill spill, size_t alignment)
      : tensors_(out_, dataName, spill, alignment) {}

  OutputPlan write(const Model& model);
  TensorWriter& tensors() { return tensors_; }

 private:
  void writeOpsets(Key key, std::span<const Opset> opsets);
  void writeFunction(const Function& function);
  void writeGraph(Key key, const Graph& graph);
  void writeValueDeclarations(Key key, const Graph& graph);
  void writeNames(Key key, std::span<Value* const> values);
  void writeNodes(Key key, const Graph& graph);
  void writeAttribute(Key key, const Attribute& attribute);
  Key writeSingleValue(const Attribute& attribute);
  Key writeListValue(const AttributeValue& value);

  Writer out_;
  TensorWriter tensors_;
};

OutputPlan ModelWriter::write(const Model& model) {
  const Header& header = model.header;
  out_.integerIfSet(model_field::kIrVersion, header.irVersion);
  out_.textIfSet(model_field::kProducerName, header.producerName);
  out_.textIfSet(model_field::kProducerVersion, header.producerVersion);
  out_.textIfSet(model_field::kDomain, header.domain);
  out_.integerIfSet(model_field::kModelVersion, header.modelVersion);
  out_.textIfSet(model_field::kDoc, header.doc);
  writeGraph(model_field::kGraph, *model.mainGraph());
  writeOpsets(model_field::kOpset, header.opsets);
  for (const MetadataEntry& entry : header.metadata) {
    out_.begin(model_field::kMetadata);
    out_.textIfSet(entry_field::kKey, entry.key);
    out_.textIfSet(entry_field::kValue, entry.value);
    out_.end(entry.extra);
  }
  for (const Function* function : model.functions()) writeFunction(*function);
  return out_.finish(header.extra);
}

void ModelWriter::writeOpsets(Key key, std::span<const Opset> opsets) {
  for (const Opset& opset : opsets) {
    out_.begin(key);
    out_.textIfSet(opset_field::kDomain, opset.domain);
    out_.integerIfSet(opset_field::kVersion, opset.version);
    out_.end(opset.extra);
  }
}

void ModelWriter::writeFunction(const Function& function) {
  const Graph& body = *function.body;
  if (!body.initializers().empty()) fail("the function ", quote(function.name), " holds a constant outside a node");
  out_.begin(model_field::kFunction);
  out_.textIfSet(function_field::kName, function.name);
  writeNames(function_field::kInput, body.inputs());
  writeNames(function_field::kOutput, body.outputs());
  for (const std::string& name : function.attributeNames) out_.text(function_field::kAttributeName, name);
  writeNodes(function_field::kNode, body);
  writeOpsets(function_field::kOpset, function.opsets);
  out_.textIfSet(function_field::kDomain, function.domain);
  for (const Attribute& attribute : function.attributeDefaults)
    writeAttribute(function_field::kAttributeDefault, attribute);
  writeValueDeclarations(function_field::kValueInfo, body);
  out_.textIfSet(function_field::kOverload, function.overload);
  out_.end(function.extra);
}

void ModelWriter::writeGraph(Key key, const Graph& graph) {
  out_.begin(key);
  writeNodes(graph_field::kNode, graph);
  out_.textIfSet(graph_field::kName, graph.name);
  for (const Value* value : graph.initializers()) {
    const Tensor& tensor = *value->tensor;
    tensors_.write(tensor.sparse ? graph_field::kSparseInitializer : graph_field::kInitializer, tensor, value->name);
  }
  for (const Value* input : graph.inputs()) {
    if (input->declaration) {
      writeValueInfo(out_, graph_field::kInput, input->name, *input->declaration);
    } else {
      writeValueInfo(out_, graph_field::kInput, input->name, {});
    }
  }
  for (size_t index = 0; index < graph.outputs().size(); ++index) {
    writeValueInfo(out_, graph_field::kOutput, graph.outputs()[index]->name, graph.outputDeclarations[index]);
  }
  writeValueDeclarations(graph_field::kValueInfo, graph);
  out_.end(graph.extra);
}

void ModelWriter::writeValueDeclarations(Key key, const Graph& graph) {
  for (const auto& [name, declaration] : graph.valueDeclarations) writeValueInfo(out_, key, name, declaration);
}

void ModelWriter::writeNames(Key key, std::span<Value* const> values) {
  for (const Value* value : values) out_.text(key, value ? std::string_view(value->name) : std::string_view());
}

void ModelWriter::writeNodes(Key key, const Graph& graph) {
  for (const Node* node : graph.nodes()) {
    out_.begin(key);
    writeNames(node_field::kInput, node->inputs());
    writeNames(node_field::kOutput, node->outputs());
    out_.textIfSet(node_field::kName, node->name);
    out_.textIfSet(node_field::kType, node->op().type);
    for (const Attribute& attribute : node->attributes) writeAttribute(node_field::kAttribute, attribute);
    out_.textIfSet(node_field::kDomain, node->op().domain);
    out_.textIfSet(node_field::kOverload, node->op().overload);
    out_.end(node->extra);
  }
}

void ModelWriter::writeAttribute(Key key, const Attribute& attribute) {
  out_.begin(key);
  out_.textIfSet(attribute_field::kName, attribute.name);
  if (const auto* reference = attribute.as<AttributeReference>()) {
    out_.integerIfSet(attribute_field::kKind, reference->kind);
    out_.text(attribute_field::kReference, reference->name);
  } else {
    Key field = writeSingleValue(attribute);
    if (field == 0) field = writeListValue(attribute.value);
    if (!isMarkedAbsent(attribute.extra, attribute_field::kKind)) {
      out_.integerIfSet(attribute_field::kKind, attributeKindOf(field));
    }
  }
  out_.end(attribute.extra);
}

/// Returns the value's field; 0 if it is not a single value.
Key ModelWriter::writeSingleValue(const Attribute& attribute) {
  const auto writeBits = [&](Key field, uint64_t bits) {
    if (bits != 0 || !isMarkedAbsent(attribute.extra, field)) out_.number(field, bits);
    return field;
  };
  if (const auto* number = attribute.as<int64_t>())
    return writeBits(attribute_field::kInt, static_cast<uint64_t>(*number));
  if (const auto* number = attribute.as<float>())
    return writeBits(attribute_field::kFloat, std::bit_cast<uint32_t>(*number));
  if (const auto* text = attribute.as<std::string>()) {
    if (text->empty()) return writeBits(attribute_field::kString, 0);
    out_.text(attribute_field::kString, *text);
    return attribute_field::kString;
  }
  if (const auto* tensor = attribute.as<TensorRef>()) {
    const Key field = (*tensor)->sparse ? attribute_field::kSparseTensor : attribute_field::kTensor;
    tensors_.write(field, **tensor, (*tensor)->name);
    return field;
  }
  if (const auto* graph = attribute.as<Graph*>()) {
    writeGraph(attribute_field::kGraph, **graph);
    return attribute_field::kGraph;
  }
  if (const auto* type = attribute.as<DeclaredTypeRef>()) {
    writeType(out_, attribute_field::kType, **type);
    return attribute_field::kType;
  }
  return 0;
}

/// Returns the value's field; 0 if it is not a list.
Key ModelWriter::writeListValue(const AttributeValue& value) {
  if (const auto* ints = std::get_if<Ints>(&value)) {
    for (const int64_t number : *ints) out_.integer(attribute_field::kInts, number);
    return attribute_field::kInts;
  }
  if (const auto* floats = std::get_if<Floats>(&value)) {
    for (const float number : *floats) out_.number(attribute_field::kFloats, std::bit_cast<uint32_t>(number));
    return attribute_field::kFloats;
  }
  if (const auto* strings = std::get_if<Strings>(&value)) {
    for (const std::string& text : *strings) out_.text(attribute_field::kStrings, text);
    return attribute_field::kStrings;
  }
  if (const auto* list = std::get_if<std::vector<TensorRef>>(&value)) {
    const bool isSparse = !list->empty() && list->front()->sparse;
    const Key field = isSparse ? attribute_field::kSparseTensors : attribute_field::kTensors;
    for (const TensorRef& tensor : *list) {
      if (tensor->sparse.has_value() != isSparse) fail("an attribute mixes sparse and dense tensors");
      tensors_.write(field, *tensor, tensor->name);
    }
    return field;
  }
  if (const auto* graphs = std::get_if<std::vector<Graph*>>(&value)) {
    for (const Graph* graph : *graphs) writeGraph(attribute_field::kGraphs, *graph);
    return attribute_field::kGraphs;
  }
  if (const auto* types = std::get_if<std::vector<DeclaredTypeRef>>(&value)) {
    for (const DeclaredTypeRef& type : *types) writeType(out_, attribute_field::kTypes, *type);
    return attribute_field::kTypes;
  }
  return 0;
}

}  // namespace
}  // namespace wire

OutputFiles planOnnx(const Model& model, const std::string& name, const std::string& dataName) {
  using wire::Spill;
  if (model.header.lacksOpset()) fail("the model imports no opset, which an ONNX file must");
  for (const Spill spill : {Spill::None, Spill::NewWeights, Spill::AllWeights}) {
    wire::ModelWriter writer(dataName, spill, model.dataAlignment);
    OutputPlan plan = writer.write(model);
    wire::TensorWriter& tensors = writer.tensors();
    const bool isTooLarge = plan.size() > wire::kLargestModelFile;
    if (isTooLarge || (tensors.usesDataFile() && tensors.keptNewWeights())) continue;
    OutputFiles files;
    files.push_back({name, std::move(plan)});
    if (tensors.usesDataFile()) files.push_back({dataName, tensors.takeDataFile()});
    return files;
  }
  fail("the model takes more than the 2 GiB that ONNX allows, even without its weights");
}

}  // namespace netlathe
