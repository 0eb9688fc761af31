#pragma once

// The records of an outline, field by field, under the names of schemas/graph.fbs. JSON and .nlg each bring a reader
// and a writer as `Io`, which has:
//   kReads                  whether it fills the records in
//   io(name, field, need)   one field; reading leaves it as it is if the file lacks it
//   io.bytes(name, field)   a string that is not text
//   io.has(name)            whether the file that is read has the field
//   io.elements(tensor)     the payload of a tensor whose other fields are done

#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/error.h"
#include "formats/outline/outline.h"

namespace netlathe {

/// Of JSON and .nlg.
inline constexpr int64_t kFormatVersion = 1;

inline void checkFormatVersion(int64_t version) {
  if (version > kFormatVersion) {
    fail("it has version ", version, " of the format, and this netlathe reads up to version ", kFormatVersion,
         ": use a newer netlathe");
  }
  if (version < 1) fail("the format has no version ", version);
}

/// Whether a field is written even when it is empty or zero.
enum class Written : uint8_t { IfSet, Always };

/// Numbered as in ONNX.
enum class AttributeKind : int32_t {  // NOLINT(performance-enum-size): a file may hold any number
  None = 0,
  FloatList = 6,
  IntList = 7,
  StringList = 8,
  TensorList = 9,
  GraphList = 10,
  TypeList = 14,
};

template <typename T>
inline constexpr bool kIsList = false;
template <typename T>
inline constexpr bool kIsList<std::vector<T>> = true;
template <typename T>
inline constexpr bool kIsOptional = false;
template <typename T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <typename T>
bool isSet(const T& field) {
  if constexpr (requires { field.empty(); }) {
    return !field.empty();
  } else if constexpr (requires { static_cast<bool>(field); }) {
    return static_cast<bool>(field);
  } else {
    return true;
  }
}

template <typename Io, typename T>
void requiredField(Io& io, std::string_view name, T& field) {
  if constexpr (Io::kReads) {
    if (!io.has(name)) fail("the field ", quote(name), " is missing");
  }
  io(name, field, Written::Always);
}

template <typename Io>
void visitFields(Io& io, TensorRef& ref) {
  Tensor tensor = Io::kReads ? Tensor{.type = ElementType::Float32} : *ref;
  SparseParts parts = tensor.sparse.value_or(SparseParts{});
  io("type", tensor.type, Written::Always);
  io("dims", tensor.dims, Written::Always);
  io("name", tensor.name);
  io("stored", tensor.encoding);
  io.bytes("extra", tensor.extra);
  io("strings", tensor.strings);
  io("sparse_values", parts.values);
  io("sparse_indices", parts.indices);
  if (parts.values || parts.indices) {
    tensor.sparse = std::move(parts);
  } else if (tensor.type != ElementType::String) {
    io.elements(tensor);
  }
  if constexpr (Io::kReads) ref = checkedTensor(std::move(tensor));
}

/// The value of an attribute is in one of several fields.
template <typename Io>
class AttributeFields {
 public:
  AttributeFields(Io& io, AttributeOutline& attribute) : io_(io), attribute_(attribute) {}

  void visit() {
    if constexpr (Io::kReads) io_("kind", kind_);
    if (auto* reference = chosen<AttributeReference>("reference")) {
      io_("reference", reference->name, Written::Always);
      if constexpr (Io::kReads) reference->kind = static_cast<int32_t>(kind_);
      kind_ = AttributeKind{Io::kReads ? 0 : reference->kind};
    }
    one<int64_t>("int");
    one<float>("float");
    one<std::string>("string");
    one<TensorRef>("tensor");
    one<DeclaredTypeRef>("type");
    list<int64_t>("ints", AttributeKind::IntList);
    list<float>("floats", AttributeKind::FloatList);
    list<std::string>("strings", AttributeKind::StringList);
    list<TensorRef>("tensors", AttributeKind::TensorList);
    list<DeclaredTypeRef>("types", AttributeKind::TypeList);
    if (chosen<Graph*>("graph")) {
      attribute_.graphs.resize(1);
      io_("graph", attribute_.graphs[0]);
    }
    if (chosen<std::vector<Graph*>>("graphs", AttributeKind::GraphList)) {
      items("graphs", attribute_.graphs, AttributeKind::GraphList);
    }
    if constexpr (!Io::kReads) io_("kind", kind_);
  }

 private:
  /// The value, if it is the T that belongs in that field.
  template <typename T>
  T* chosen(std::string_view name, AttributeKind kind = AttributeKind::None) {
    if constexpr (Io::kReads) {
      if (!io_.has(name) && (kind == AttributeKind::None || kind != kind_)) return nullptr;
      if (attribute_.value.index() != 0) fail("the attribute ", quote(attribute_.name), " has two values");
      attribute_.value.template emplace<T>();
    }
    return std::get_if<T>(&attribute_.value);
  }

  template <typename T>
  void one(std::string_view name) {
    if (T* value = chosen<T>(name)) io_(name, *value, Written::Always);
  }

  template <typename T>
  void list(std::string_view name, AttributeKind kind) {
    if (auto* values = chosen<std::vector<T>>(name, kind)) items(name, *values, kind);
  }

  template <typename T>
  void items(std::string_view name, std::vector<T>& values, AttributeKind kind) {
    io_(name, values);
    if (values.empty()) kind_ = kind;
  }

  Io& io_;
  AttributeOutline& attribute_;
  AttributeKind kind_ = AttributeKind::None;
};

template <typename Io>
void visitFields(Io& io, AttributeOutline& attribute) {
  requiredField(io, "name", attribute.name);
  AttributeFields(io, attribute).visit();
  io.bytes("extra", attribute.extra);
}

template <typename Io>
void visitFields(Io& io, NodeOutline& node) {
  requiredField(io, "op", node.op);
  io("domain", node.domain);
  io("overload", node.overload);
  io("name", node.name);
  io("inputs", node.inputs, Written::Always);
  io("outputs", node.outputs, Written::Always);
  io("attributes", node.attributes);
  io("after", node.after);
  io.bytes("extra", node.extra);
}

template <typename Io>
void visitFields(Io& io, DeclarationOutline& value) {
  requiredField(io, "name", value.name);
  io("type", value.declaration.type);
  io.bytes("extra", value.declaration.extra);
}

template <typename Io>
void visitFields(Io& io, ConstantOutline& constant) {
  requiredField(io, "name", constant.name);
  requiredField(io, "tensor", constant.tensor);
}

template <typename Io>
void visitFields(Io& io, Quantization& quantization) {
  io("scales", quantization.scales);
  io("zero_points", quantization.zeroPoints);
  io("axis", quantization.axis);
}

template <typename Io>
void visitFields(Io& io, GivenType& given) {
  requiredField(io, "name", given.name);
  requiredField(io, "type", given.type);
  io("quantization", given.quantization);
}

template <typename Io>
void visitFields(Io& io, GraphOutline& graph) {
  io("name", graph.name, Written::Always);
  io("inputs", graph.inputs, Written::Always);
  io("outputs", graph.outputs, Written::Always);
  io("nodes", graph.nodes, Written::Always);
  io("constants", graph.constants);
  io("declarations", graph.declarations);
  io("given_types", graph.givenTypes);
  io.bytes("extra", graph.extra);
}

template <typename Io>
void visitFields(Io& io, Opset& opset) {
  io("domain", opset.domain);
  io("version", opset.version, Written::Always);
  io.bytes("extra", opset.extra);
}

template <typename Io>
void visitFields(Io& io, FunctionOutline& function) {
  io("domain", function.domain);
  requiredField(io, "name", function.name);
  io("overload", function.overload);
  io("opsets", function.opsets);
  io("attribute_names", function.attributeNames);
  io("attribute_defaults", function.attributeDefaults);
  requiredField(io, "body", function.body);
  io.bytes("extra", function.extra);
}

template <typename Io>
void visitFields(Io& io, MetadataEntry& entry) {
  io("key", entry.key, Written::Always);
  io("value", entry.value, Written::Always);
  io.bytes("extra", entry.extra);
}

template <typename Io>
void visitFields(Io& io, ValuePlace& place) {
  requiredField(io, "name", place.name);
  io("offset", place.offset);
  io("size", place.size);
}

template <typename Io>
void visitFields(Io& io, StoredPlan& plan) {
  io("arena_size", plan.arenaSize);
  io("alignment", plan.alignment);
  io("places", plan.places);
}

template <typename Io>
void visitFields(Io& io, Outline& outline) {
  int64_t version = kFormatVersion;
  io("version", version);
  checkFormatVersion(version);
  Header& header = outline.header;
  io("dialect", outline.dialect, Written::Always);
  io("exact", outline.exact);
  io("ir_version", header.irVersion, Written::Always);
  io("opsets", header.opsets);
  io("producer", header.producerName);
  io("producer_version", header.producerVersion);
  io("domain", header.domain);
  io("model_version", header.modelVersion);
  io("doc", header.doc);
  io("metadata", header.metadata);
  io.bytes("extra", header.extra);
  requiredField(io, "graph", outline.graph);
  io("functions", outline.functions);
  io("memory_plan", outline.memoryPlan);
}

}  // namespace netlathe
