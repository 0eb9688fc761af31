#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/error.h"
#include "formats/tflite/flat_file.h"
#include "formats/tflite/metadata.h"
#include "formats/tflite/operator_table.h"
#include "formats/tflite/tensor_table.h"
#include "formats/tflite/tflite_format.h"
#include "ops/tflite/dialect.h"
#include "ops/tflite/signatures.h"
#include "tensor/compare.h"

namespace netlathe {
namespace tflite {
namespace {

bool sameBytes(const PayloadRef& a, const PayloadRef& b) {
  const auto asTensor = [](const PayloadRef& bytes) {
    return makeTensor(ElementType::Uint8, {static_cast<int64_t>(bytes->size())}, bytes);
  };
  return a == b || sameTensor(*asTensor(a), *asTensor(b));
}

/// The buffers of a file. Each is asked for with the number that it had in the file that the model came from.
class BufferList {
 public:
  BufferList(const Record& notes, bool keepsNumbers, size_t tensorCount) : keepsNumbers_(keepsNumbers) {
    // Most files have one buffer for each tensor. The bound keeps notes from asking for a huge list.
    const int64_t count = std::min(notes.number("buffer_count"), static_cast<int64_t>(tensorCount) + (1 << 20));
    buffers_.assign(keepsNumbers ? static_cast<size_t>(count) : 1, Record(table_));
    const Ints listed = notes.numbers("metadata_buffer");
    const std::unordered_set<int64_t> isListed(listed.begin(), listed.end());
    for (Record spare : notes.records("buffers")) {
      const int64_t old = spare.number("index");
      if (!keepsNumbers && !isListed.contains(old)) continue;
      if (const std::string_view bytes = spare.text("data"); !bytes.empty()) {
        spare.entry("data").payload = ownedPayload(Bytes(bytes.begin(), bytes.end()));
      }
      const size_t index = keepsNumbers && std::cmp_less(old, buffers_.size()) ? static_cast<size_t>(old) : append();
      buffers_[index] = std::move(spare);
      newNumbers_[old] = index;
    }
  }

  int64_t add(const PayloadRef& data, bool isOutside, int64_t old) {
    const bool mayKeep = keepsNumbers_ && std::cmp_less(old, buffers_.size());
    if (!data) return mayKeep && !newNumbers_.contains(old) ? old : emptyBuffer(old);
    const auto [known, isNew] = byPayload_.try_emplace(data.get());
    if (isNew) {
      const auto namesake = old == 0 ? newNumbers_.end() : newNumbers_.find(old);
      const PayloadRef shared = namesake == newNumbers_.end() ? nullptr : dataOf(namesake->second);
      if (shared && sameBytes(shared, data)) {
        known->second = namesake->second;
      } else {
        known->second = mayKeep && old != 0 && namesake == newNumbers_.end() ? static_cast<size_t>(old) : append();
        buffers_[known->second].entry("data").payload = data;
        if (isOutside) buffers_[known->second].setNumber("offset", kOutsideOffset);
      }
    }
    newNumbers_.try_emplace(old, known->second);
    return static_cast<int64_t>(known->second);
  }

  int64_t newNumber(int64_t old) const {
    const auto found = newNumbers_.find(old);
    if (keepsNumbers_) return old;
    return found == newNumbers_.end() ? 0 : static_cast<int64_t>(found->second);
  }

  std::vector<Record> release() { return std::move(buffers_); }

 private:
  size_t append() {
    buffers_.emplace_back(table_);
    return buffers_.size() - 1;
  }

  PayloadRef dataOf(size_t index) const {
    return buffers_[index].find("data") ? buffers_[index].find("data")->payload : nullptr;
  }

  int64_t emptyBuffer(int64_t old) const {
    return keepsNumbers_ && std::cmp_less(old, buffers_.size()) && !dataOf(static_cast<size_t>(old)) ? old : 0;
  }

  const Table& table_ = tableNamed("Buffer");
  bool keepsNumbers_;
  std::vector<Record> buffers_;
  std::unordered_map<int64_t, size_t> newNumbers_;
  std::unordered_map<const Payload*, size_t> byPayload_;
};

class FileWriter {
 public:
  explicit FileWriter(const Model& model)
      : model_(model),
        layout_(model),
        file_(parseNotes(tableNamed("Model"), model.header.extra)),
        isUnchanged_(file_.number("layout") == layout_.hash()),
        buffers_(file_, isUnchanged_, model.valueLimit()) {}

  OutputPlan plan() {
    if (isUnchanged_) codes_ = file_.take("operator_codes").records;
    for (size_t index = 0; index < codes_.size(); ++index) firstCodes_.try_emplace(nameOfCode(codes_[index]), index);
    std::vector<Record> subgraphs;
    for (const Graph* graph : subgraphsOf(model_))
      subgraphs.push_back(subgraph(*graph, layout_.tensors()[subgraphs.size()]));
    file_.setNumber("version", kSchemaVersion);
    put(file_, "subgraphs", std::move(subgraphs));
    put(file_, "operator_codes", std::move(codes_));
    if (!model_.header.doc.empty()) file_.entry("description").bytes = model_.header.doc;
    addMetadata();
    put(file_, "buffers", buffers_.release());
    if (!isUnchanged_ && file_.find("signature_defs")) {
      for (Record& signature : file_.entry("signature_defs").records) updateSignature(signature);
    }
    OutputPlan result = planFlatFile(file_);
    result.align(sizeof(uint32_t));
    result.append(movedTrailer(std::string(file_.text("trailer")),
                               static_cast<uint64_t>(file_.number("trailer_offset")), result.size()));
    return result;
  }

 private:
  /// Runtimes need even an empty list, unless the file that the model came from did without it.
  void put(Record& owner, std::string_view name, std::vector<Record> records) const {
    if (!records.empty() || !isUnchanged_) owner.entry(name).records = std::move(records);
  }
  void put(Record& owner, std::string_view name, std::span<Value* const> values) const {
    if (!values.empty() || !isUnchanged_) owner.setNumbers(name, layout_.indicesOf(values));
  }

  Record subgraph(const Graph& graph, const Values& values) {
    std::vector<Record> tensors;
    byOldIndex_.clear();
    for (Value* value : values) {
      Record& table = tensors.emplace_back(tableOfValue(*value));
      const bool isOutside = value->tensor && value->tensor->encoding == Encoding::External;
      table.setNumber("buffer", buffers_.add(storedBytes(*value), isOutside, table.number("buffer")));
      if (table.find("index")) byOldIndex_.try_emplace(table.number("index") - 1, value);
    }
    for (Record& table : tensors) renumberParameters(table);
    std::vector<Record> operators;
    for (const Node* node : graph.nodes()) operators.push_back(operatorTable(*node));

    Record result = parseNotes(tableNamed("SubGraph"), graph.extra);
    put(result, "tensors", std::move(tensors));
    put(result, "inputs", graph.inputs());
    put(result, "outputs", graph.outputs());
    put(result, "operators", std::move(operators));
    if (!graph.name.empty()) result.entry("name").bytes = graph.name;
    return result;
  }

  void renumberParameters(Record& tensor) const {
    if (!quantizationDetails(tensor)) return;
    Record& details = tensor.entry("quantization").records[0].entry("details").records[0];
    for (const std::string_view field : tensorFieldsOf(details)) {
      const auto found = byOldIndex_.find(details.number(field));
      if (found == byOldIndex_.end()) fail("the tensor ", quote(tensor.text("name")), " has lost its ", field);
      details.setNumber(field, layout_.indexOf(found->second));
    }
  }

  Record operatorTable(const Node& node) {
    Record table = tableOfNode(node);
    std::span<Value* const> operands = node.inputs();
    const auto takeLast = [&](std::string_view attribute) {
      const int64_t count = node.intAttribute(attribute, 0);
      if (count < 0 || count > std::ssize(operands)) fail(node.describe(), " has fewer operands than its ", attribute);
      const std::span<Value* const> last = operands.last(static_cast<size_t>(count));
      operands = operands.first(operands.size() - last.size());
      return last;
    };
    takeLast(kQuantizationTensors);
    if (const auto intermediates = takeLast(kIntermediates); !intermediates.empty())
      put(table, "intermediates", intermediates);
    put(table, "inputs", operands);
    put(table, "outputs", node.outputs());
    table.setNumber("opcode_index", static_cast<int64_t>(codeIndex(node.op(), table.number("opcode_index"))));
    return table;
  }

  size_t codeIndex(const Operator& op, int64_t old) {
    const OperatorName name{op.domain, op.type, op.overload};
    if (isUnchanged_ && std::cmp_less(old, codes_.size()) && nameOfCode(codes_[static_cast<size_t>(old)]) == name) {
      return static_cast<size_t>(old);
    }
    const auto [known, isNew] = firstCodes_.try_emplace(name, codes_.size());
    if (isNew) codes_.push_back(codeOfOperator(op));
    return known->second;
  }

  void addMetadata() {
    for (const MetadataEntry& entry : model_.header.metadata) {
      Record& table = file_.entry("metadata").records.emplace_back(parseNotes(tableNamed("Metadata"), entry.extra));
      const std::string bytes = currentBytes(entry, model_, layout_);
      const PayloadRef data = bytes.empty() ? nullptr : ownedPayload(Bytes(bytes.begin(), bytes.end()));
      if (!entry.key.empty()) table.entry("name").bytes = entry.key;
      table.setNumber("buffer", buffers_.add(data, false, table.number("buffer")));
    }
    Ints listed = file_.numbers("metadata_buffer");
    for (int64_t& index : listed) index = buffers_.newNumber(index);
    if (!listed.empty()) file_.setNumbers("metadata_buffer", listed);
  }

  void updateSignature(Record& table) const {
    const SignatureDef signature = currentSignature(model_, table);
    for (const auto& [side, ends] : {std::pair("inputs", &signature.inputs), {"outputs", &signature.outputs}}) {
      std::vector<Record> maps;
      for (const auto& [name, value] : *ends) {
        maps.emplace_back(tableNamed("TensorMap")).entry("name").bytes = name;
        maps.back().setNumber("tensor_index", layout_.indexOf(value));
      }
      put(table, side, std::move(maps));
    }
  }

  const Model& model_;
  FileLayout layout_;
  Record file_;
  bool isUnchanged_;
  BufferList buffers_;
  std::vector<Record> codes_;
  std::map<OperatorName, size_t> firstCodes_;
  /// The values of the subgraph at hand, by the numbers that they had.
  std::unordered_map<int64_t, Value*> byOldIndex_;
};

}  // namespace
}  // namespace tflite

OutputPlan planTflite(const Model& model) { return tflite::FileWriter(model).plan(); }

}  // namespace netlathe
