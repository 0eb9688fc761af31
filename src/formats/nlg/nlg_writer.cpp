#include <cstring>
#include <utility>

#include "formats/nlg/nlg.h"
#include "formats/nlg/tables.h"

namespace netlathe {
namespace {

constexpr size_t kWeightAlignment = 64;
constexpr size_t kInlineAlignment = 8;
/// Far enough below the 2 GiB of a FlatBuffer for a table's own bytes.
constexpr uint64_t kLargestStructure = (uint64_t{1} << 31) - (1 << 20);

uint64_t alignedForWeights(uint64_t offset) {
  return (offset + kWeightAlignment - 1) / kWeightAlignment * kWeightAlignment;
}

struct NlgOutput {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<PayloadRef> weights;
  uint64_t weightBytes = 0;
};

/// Gathers the fields of one table: what they point to must be built before the table starts.
class TableWriter {
 public:
  static constexpr bool kReads = false;
  using Offset = flatbuffers::Offset<void>;

  TableWriter(NlgOutput& out, const flatbuffers::TypeTable& schema) : out_(out), schema_(schema) {}

  template <typename T>
  void operator()(std::string_view name, T& field, Written written = Written::IfSet) {
    if (written == Written::IfSet && !isSet(field)) return;
    if constexpr (kIsOptional<T>) {
      (*this)(name, *field, Written::Always);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      Field& scalar = fields_.emplace_back(Field{.slot = schemaField(schema_, name).slot, .width = sizeof(T)});
      std::memcpy(&scalar.bits, &field, sizeof(T));
    } else {
      const SchemaField place = schemaField(schema_, name);
      fields_.push_back({.slot = place.slot, .bits = build(field, place.table).o});
    }
  }

  void bytes(std::string_view name, const std::string& field) {
    Bytes copy(field.begin(), field.end());
    (*this)(name, copy);
  }

  void elements(const Tensor& tensor) {
    uint64_t size = tensor.payload ? tensor.payload->size() : 0;
    if (size > kInlineTensorBytes) {
      uint64_t offset = alignedForWeights(out_.weightBytes);
      out_.weights.push_back(tensor.payload);
      out_.weightBytes = offset + size;
      (*this)("offset", offset);
      (*this)("size", size);
    } else if (size > 0) {
      Bytes data(static_cast<size_t>(size));
      tensor.payload->read(0, data);
      out_.builder.ForceVectorAlignment(data.size(), 1, kInlineAlignment);
      (*this)("data", data);
    }
  }

  Offset finish() {
    flatbuffers::FlatBufferBuilder& builder = builderWithRoomFor(0);
    const flatbuffers::uoffset_t start = builder.StartTable();
    for (const auto& [slot, width, bits] : fields_) {
      if (width == 0) builder.AddOffset(slot, Offset(static_cast<flatbuffers::uoffset_t>(bits)));
      if (width == 1) builder.AddElement(slot, static_cast<uint8_t>(bits));
      if (width == 4) builder.AddElement(slot, static_cast<uint32_t>(bits));
      if (width == 8) builder.AddElement(slot, bits);
    }
    return {builder.EndTable(start)};
  }

 private:
  struct Field {
    flatbuffers::voffset_t slot = 0;
    /// Of a scalar; 0 for an offset.
    uint8_t width = 0;
    uint64_t bits = 0;
  };

  template <typename T>
  Offset build(T& field, const flatbuffers::TypeTable* table) {
    if constexpr (std::is_same_v<T, std::string>) {
      return builderWithRoomFor(field.size()).CreateString(field).Union();
    } else if constexpr (!kIsList<T>) {
      TableWriter writer(out_, *table);
      visitFields(writer, field);
      return writer.finish();
    } else if constexpr (std::is_arithmetic_v<typename T::value_type>) {
      return builderWithRoomFor(field.size() * sizeof(field[0])).CreateVector(field).Union();
    } else {
      std::vector<Offset> items;
      items.reserve(field.size());
      for (auto& item : field) items.push_back(build(item, table));
      return builderWithRoomFor(items.size() * sizeof(Offset)).CreateVector(items).Union();
    }
  }

  flatbuffers::FlatBufferBuilder& builderWithRoomFor(uint64_t size) {
    if (out_.builder.GetSize() + size > kLargestStructure) {
      fail("the model has more than 2 GiB beside its weights, which .nlg cannot hold");
    }
    return out_.builder;
  }

  NlgOutput& out_;
  const flatbuffers::TypeTable& schema_;
  std::vector<Field> fields_;
};

}  // namespace

OutputPlan writeNlg(Outline outline) {
  NlgOutput out;
  TableWriter root(out, *nlg::ModelTypeTable());
  visitFields(root, outline);
  uint64_t weightsOffset = 0;
  root("weights_offset", weightsOffset, Written::Always);
  out.builder.Finish(root.finish(), nlg::ModelIdentifier());
  if (!out.weights.empty()) weightsOffset = alignedForWeights(out.builder.GetSize());
  flatbuffers::GetMutableRoot<flatbuffers::Table>(out.builder.GetBufferPointer())
      ->SetField(nlg::Model::VT_WEIGHTS_OFFSET, weightsOffset);

  OutputPlan plan;
  plan.append(std::span<const uint8_t>(out.builder.GetBufferPointer(), out.builder.GetSize()));
  for (PayloadRef& weight : out.weights) {
    plan.align(kWeightAlignment);
    plan.append(std::move(weight));
  }
  return plan;
}

}  // namespace netlathe
