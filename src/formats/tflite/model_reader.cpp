// Each table loses the fields that the graph has a place for. What is left of it travels as notes.

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "formats/tflite/flat_file.h"
#include "formats/tflite/metadata.h"
#include "formats/tflite/operator_table.h"
#include "formats/tflite/tensor_table.h"
#include "formats/tflite/tflite_format.h"
#include "ops/tflite/dialect.h"

namespace netlathe {
namespace tflite {
namespace {

size_t checkedIndex(int64_t index, size_t count, std::string_view what) {
  if (index < 0 || std::cmp_greater_equal(index, count))
    fail("the file refers to ", what, ' ', index, ", but has only ", count);
  return static_cast<size_t>(index);
}

/// What the subgraphs of a file share.
struct FileParts {
  struct Buffer {
    PayloadRef data;
    Encoding encoding = Encoding::Raw;
    bool isUsed = false;
  };

  const Buffer& use(int64_t index) {
    Buffer& buffer = buffers[checkedIndex(index, buffers.size(), "buffer")];
    buffer.isUsed = true;
    return buffer;
  }

  std::vector<Buffer> buffers;
  std::vector<OperatorName> operators;
  std::map<OperatorName, size_t> firstCodes;
  bool isCompressed = false;
};

class SubgraphReader {
 public:
  SubgraphReader(Model& model, FileParts& parts, const Function* function)
      : model_(model), parts_(parts), function_(function), graph_(function ? function->body : model.mainGraph()) {}

  void read(Record subgraph) {
    addTensors(subgraph.take("tensors").records);
    for (const int64_t index : subgraph.take("inputs").numbers()) model_.defineAsInput(undefined(index));
    for (Record& table : subgraph.take("operators").records) addOperator(std::move(table));
    for (const FileTensor& tensor : tensors_) addElements(tensor);
    for (const int64_t index : subgraph.take("outputs").numbers()) {
      model_.addOutput(graph_, at(index).value, *at(index).value->declaration);
      graph_->outputDeclarations.back().type->extra.clear();
    }
    graph_->name = subgraph.take("name").bytes;
    graph_->extra = notesOf(subgraph);
  }

 private:
  struct FileTensor {
    Value* value;
    FileParts::Buffer buffer;
    Ints shape;
    bool isVariable = false;
    /// Its bytes are not a plain array of its elements.
    bool isCarried = false;
    /// The tensors that hold its block-wise quantization; nothing if that is of the usual kind.
    std::optional<Ints> parameters;
  };

  FileTensor& at(int64_t index) { return tensors_[checkedIndex(index, tensors_.size(), "tensor")]; }

  Value* undefined(int64_t index) {
    Value* value = at(index).value;
    if (value->kind() != ValueKind::Undefined) fail("the tensor ", quote(value->name), " is written twice");
    return value;
  }

  void addTensors(std::vector<Record> tables) {
    std::unordered_set<std::string> names;
    for (Record& table : tables) {
      std::string name(table.text("name"));
      while (name.empty() || !names.insert(name).second) name += cat('%', tensors_.size());
      const int64_t buffer = table.number("buffer");
      FileTensor tensor{model_.addUndefined(graph_, std::move(name)),
                        buffer == 0 ? FileParts::Buffer() : parts_.use(buffer), table.numbers("shape"),
                        table.number("is_variable") != 0};
      if (const Record* details = quantizationDetails(table)) {
        Ints& parameters = tensor.parameters.emplace();
        for (const std::string_view field : tensorFieldsOf(*details)) parameters.push_back(details->number(field));
      }
      tensor.isCarried =
          tensor.isVariable || tensor.parameters || table.find("sparsity") || table.find("external_buffer");
      table.setNumber("index", std::ssize(tensors_) + 1);
      declareFromTable(*tensor.value, std::move(table), tensor.buffer.data != nullptr);
      tensors_.push_back(std::move(tensor));
    }
    for (const FileTensor& tensor : tensors_) {
      for (const int64_t index : tensor.parameters.value_or(Ints())) at(index).isCarried = true;
    }
  }

  void addElements(const FileTensor& tensor) {
    Value* value = tensor.value;
    const auto& [data, encoding, isUsed] = tensor.buffer;
    if (value->kind() != ValueKind::Undefined && !data) return;
    if (value->producer()) fail("the tensor ", quote(value->name), " is both a constant and a result");
    const std::optional<int64_t> count = checkedCount(tensor.shape);
    const bool fitsLimit = count && *count <= kMaxElements;
    const bool isPlain = !tensor.isCarried && fitsLimit && elementBits(value->element()) > 0;
    const uint64_t needed = isPlain ? packedBytes(value->element(), *count) : 0;
    const uint64_t stored = data ? data->size() : 0;
    if (data && stored < needed && !parts_.isCompressed) {
      fail("the tensor ", quote(value->name), " needs ", needed, " bytes, but its buffer has ", stored);
    }
    TensorRef elements = isPlain && stored == needed
                             ? std::make_shared<const Tensor>(Tensor{.type = value->element(),
                                                                     .dims = tensor.shape,
                                                                     .payload = data ? data : ownedPayload({}),
                                                                     .encoding = encoding})
                             : carriedTensor(value->element(), fitsLimit ? tensor.shape : Ints(), data, encoding);
    if (value->kind() == ValueKind::Input) {
      model_.setDefault(value, std::move(elements));
    } else {
      model_.defineAsConstant(value, std::move(elements));
    }
  }

  /// Adds the tensors that the operator needs besides its inputs, and the attributes that make it opaque.
  void addHiddenOperands(Record& table, Ints& operands, const Ints& results, Attributes& attributes) {
    const Ints intermediates = table.take("intermediates").numbers();
    operands.insert(operands.end(), intermediates.begin(), intermediates.end());
    if (!intermediates.empty())
      attributes.push_back({std::string(kIntermediates), static_cast<int64_t>(intermediates.size())});
    std::optional<Ints> parameters;
    bool usesVariable = table.text("mutating_variable_inputs").find_first_not_of('\0') != std::string_view::npos;
    for (const Ints* indices : {&std::as_const(operands), &results}) {
      for (const int64_t index : *indices) {
        if (index == -1) continue;
        const FileTensor& tensor = at(index);
        usesVariable = usesVariable || tensor.isVariable;
        if (!tensor.parameters) continue;
        if (!parameters) parameters.emplace();
        parameters->insert(parameters->end(), tensor.parameters->begin(), tensor.parameters->end());
      }
    }
    if (usesVariable) attributes.push_back({std::string(kUsesVariable), int64_t{1}});
    if (!parameters) return;
    operands.insert(operands.end(), parameters->begin(), parameters->end());
    attributes.push_back({std::string(kQuantizationTensors), static_cast<int64_t>(parameters->size())});
  }

  void addOperator(Record table) {
    const size_t code = checkedIndex(table.number("opcode_index"), parts_.operators.size(), "operator code");
    if (parts_.firstCodes.at(parts_.operators[code]) == code) table.erase("opcode_index");
    const auto& [domain, type, overload] = parts_.operators[code];
    const Operator* op = model_.findOperator(domain, type, overload, function_);
    Attributes attributes = takeOptions(table, *op);
    Ints inputs = table.take("inputs").numbers();
    const Ints outputs = table.take("outputs").numbers();
    addHiddenOperands(table, inputs, outputs, attributes);
    Values operands;
    Values results;
    for (const int64_t index : inputs) operands.push_back(index == -1 ? nullptr : at(index).value);
    for (const int64_t index : outputs) results.push_back(index == -1 ? nullptr : undefined(index));
    Node* node = model_.addNode(graph_, op, std::move(operands), std::move(results), std::move(attributes));
    for (uint32_t index = 0; index < node->outputs().size(); ++index) {
      const Value* result = node->output(index);
      if (result && result->resultIndex() != index) fail("the tensor ", quote(result->name), " is written twice");
    }
    node->extra = notesOf(table);
  }

  Model& model_;
  FileParts& parts_;
  const Function* function_;
  Graph* graph_;
  std::vector<FileTensor> tensors_;
};

FileParts partsOf(const Record& file) {
  FileParts parts;
  for (const Record& buffer : file.records("buffers")) {
    const Record::Entry* data = buffer.find("data");
    const bool isOutside = data != nullptr && liesOutside(buffer, *data->field);
    parts.buffers.push_back({data ? data->payload : nullptr, isOutside ? Encoding::External : Encoding::Raw});
  }
  for (const Record& code : file.records("operator_codes")) {
    parts.firstCodes.try_emplace(nameOfCode(code), parts.operators.size());
    parts.operators.push_back(nameOfCode(code));
  }
  for (const Record& entry : file.records("metadata"))
    parts.isCompressed = parts.isCompressed || entry.text("name") == kCompression;
  return parts;
}

void readMetadata(Model& model, Record& file, FileParts& parts, const FileLayout& layout) {
  for (Record& table : file.take("metadata").records) {
    MetadataEntry& entry = model.header.metadata.emplace_back(MetadataEntry{table.take("name").bytes});
    if (const PayloadRef data = parts.use(table.number("buffer")).data)
      entry.value = loadBytes(*data, cat("the metadata ", quote(entry.key)));
    entry.extra = notesOf(table);
    if (dependsOnLayout(entry)) markAsCurrent(entry, layout);
    if (entry.key == kControlDependencies) addControlDependencies(model, entry.value);
  }
}

/// Leaves those that have fields which no tensor and no metadata carries.
void keepSpareBuffers(Record& file, const FileParts& parts) {
  std::vector<Record> buffers = file.take("buffers").records;
  file.setNumber("buffer_count", std::ssize(buffers));
  for (size_t index = 0; index < buffers.size(); ++index) {
    const auto& [data, encoding, isUsed] = parts.buffers[index];
    if (buffers[index].entries().empty() || (data && isUsed)) continue;
    Record& spare = file.entry("buffers").records.emplace_back(std::move(buffers[index]));
    spare.setNumber("index", static_cast<int64_t>(index));
    if (data) spare.entry("data").bytes = loadBytes(*data, "a buffer that no tensor uses");
  }
}

void keepTrailer(Record& file, const SourceRef& source, uint64_t end) {
  const std::string rest = loadBytes(*rangePayload({source, end, source->size() - end}), "what follows the model");
  const size_t padding = rest.find_first_not_of('\0');
  if (padding == std::string::npos) return;
  file.entry("trailer").bytes = rest.substr(padding);
  file.setNumber("trailer_offset", static_cast<int64_t>(end + padding));
}

}  // namespace
}  // namespace tflite

bool looksLikeTflite(std::span<const uint8_t> head) {
  return head.size() >= 8 && std::ranges::equal(head.subspan(4, 4), tflite::kFileIdentifier);
}

std::unique_ptr<Model> readTflite(const SourceRef& source) {
  auto [file, end] = tflite::readFlatFile(source);
  if (const int64_t version = file.take("version").number; version != tflite::kSchemaVersion) {
    fail("the file has version ", version, " of TFLite's schema, not ", tflite::kSchemaVersion);
  }
  std::vector<tflite::Record> subgraphs = file.take("subgraphs").records;
  if (subgraphs.empty()) fail("the model has no subgraph");
  auto model = std::make_unique<Model>(tfliteDialect());
  tflite::FileParts parts = tflite::partsOf(file);
  for (size_t index = 0; index < subgraphs.size(); ++index) {
    const Function* function =
        index == 0 ? nullptr : model->addFunction(std::string(tflite::kSubgraphDomain), cat('g', index));
    tflite::SubgraphReader(*model, parts, function).read(std::move(subgraphs[index]));
  }
  const tflite::FileLayout layout(*model);
  tflite::readMetadata(*model, file, parts, layout);
  tflite::keepSpareBuffers(file, parts);
  tflite::keepTrailer(file, source, end);
  file.setNumber("layout", layout.hash());
  model->header.doc = file.take("description").bytes;
  model->header.extra = notesOf(file);
  tflite::orderStatefulNodes(*model);
  return model;
}

}  // namespace netlathe
