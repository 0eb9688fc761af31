#pragma once

// A model as plain data, in which names stand for values. The text form, JSON and .nlg are three spellings of it.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model.h"

namespace netlathe {

inline constexpr std::string_view kDefaultDialect = "onnx";
inline constexpr std::string_view kDefaultGraphName = "graph";
inline constexpr int64_t kDefaultOpset = 21;
inline constexpr int64_t kDefaultIrVersion = 10;

struct GraphOutline;

struct AttributeOutline {
  std::string name;
  /// A null Graph* or an empty list of them stands for `graphs`.
  AttributeValue value;
  std::vector<GraphOutline> graphs;
  std::string extra;
};

struct NodeOutline {
  std::string op;
  std::string domain;
  std::string overload;
  std::string name;
  /// An omitted operand or result has the empty name.
  Strings inputs;
  Strings outputs;
  std::vector<AttributeOutline> attributes;
  /// The positions, in the same graph, of nodes that must run first.
  Ints after;
  std::string extra;
};

struct DeclarationOutline {
  std::string name;
  Declaration declaration;
};

struct ConstantOutline {
  std::string name;
  TensorRef tensor;
};

/// A value's type where the file gives it and inference cannot find it.
struct GivenType {
  std::string name;
  DeclaredType type;
  std::optional<Quantization> quantization;
};

struct GraphOutline {
  std::string name{kDefaultGraphName};
  std::vector<DeclarationOutline> inputs;
  /// One with the name of an input is that input's default.
  std::vector<ConstantOutline> constants;
  std::vector<NodeOutline> nodes;
  std::vector<DeclarationOutline> outputs;
  std::vector<DeclarationOutline> declarations;
  std::vector<GivenType> givenTypes;
  std::string extra;
};

struct FunctionOutline {
  std::string domain;
  std::string name;
  std::string overload;
  std::vector<Opset> opsets;
  Strings attributeNames;
  std::vector<AttributeOutline> attributeDefaults;
  GraphOutline body;
  std::string extra;
};

/// Where a value lies in the arena.
struct ValuePlace {
  std::string name;
  int64_t offset = 0;
  int64_t size = 0;
};

struct StoredPlan {
  int64_t arenaSize = 0;
  int64_t alignment = 0;
  std::vector<ValuePlace> places;
};

struct Outline {
  std::string dialect{kDefaultDialect};
  /// What is missing stays missing. Otherwise opsets, and the types of the model's outputs, are filled in.
  bool exact = false;
  Header header{.irVersion = kDefaultIrVersion};
  GraphOutline graph;
  std::vector<FunctionOutline> functions;
  /// No model holds it, as any change would make it wrong.
  std::optional<StoredPlan> memoryPlan;
};

/// Values whose names are empty or ambiguous get new ones. Tensors are shared with the model.
Outline outlineOf(const Model& model);

/// The same for models that differ only in names, order, declarations and header. The main graph's inputs keep
/// their names and types; every other name is unique in the model and starts with '%'.
Outline canonicalOutlineOf(const Model& model);

/// Throws Error for what no model can hold. Undefined, repeated and cyclic names are left to the verifier.
std::unique_ptr<Model> buildModel(Outline outline);

/// Imports each domain that is used without an opset. Tells whether there was one.
bool completeOpsets(const Outline& outline, std::vector<Opset>& opsets);

/// The number of elements. Throws Error for sizes that are negative or beyond the limits.
int64_t checkTensorSizes(const Ints& dims);
/// Also throws Error unless the tensor holds as many elements as its sizes say.
TensorRef checkedTensor(Tensor tensor);

}  // namespace netlathe
