#pragma once

// The fields of onnx.proto that the graph models, by message. All others are carried as bytes.

#include <array>
#include <cstddef>
#include <cstdint>

#include "formats/onnx/wire.h"

namespace netlathe::wire {

namespace model_field {
inline constexpr Key kIrVersion = varintKey(1);
inline constexpr Key kProducerName = bytesKey(2);
inline constexpr Key kProducerVersion = bytesKey(3);
inline constexpr Key kDomain = bytesKey(4);
inline constexpr Key kModelVersion = varintKey(5);
inline constexpr Key kDoc = bytesKey(6);
inline constexpr Key kGraph = bytesKey(7);
inline constexpr Key kOpset = bytesKey(8);
inline constexpr Key kMetadata = bytesKey(14);
inline constexpr Key kTraining = bytesKey(20);
inline constexpr Key kFunction = bytesKey(25);
}  // namespace model_field

namespace training_field {
inline constexpr Key kInitialization = bytesKey(1);
inline constexpr Key kAlgorithm = bytesKey(2);
}  // namespace training_field

namespace opset_field {
inline constexpr Key kDomain = bytesKey(1);
inline constexpr Key kVersion = varintKey(2);
}  // namespace opset_field

namespace entry_field {
inline constexpr Key kKey = bytesKey(1);
inline constexpr Key kValue = bytesKey(2);
}  // namespace entry_field

namespace function_field {
inline constexpr Key kName = bytesKey(1);
inline constexpr Key kInput = bytesKey(4);
inline constexpr Key kOutput = bytesKey(5);
inline constexpr Key kAttributeName = bytesKey(6);
inline constexpr Key kNode = bytesKey(7);
inline constexpr Key kOpset = bytesKey(9);
inline constexpr Key kDomain = bytesKey(10);
inline constexpr Key kAttributeDefault = bytesKey(11);
inline constexpr Key kValueInfo = bytesKey(12);
inline constexpr Key kOverload = bytesKey(13);
}  // namespace function_field

namespace graph_field {
inline constexpr Key kNode = bytesKey(1);
inline constexpr Key kName = bytesKey(2);
inline constexpr Key kInitializer = bytesKey(5);
inline constexpr Key kInput = bytesKey(11);
inline constexpr Key kOutput = bytesKey(12);
inline constexpr Key kValueInfo = bytesKey(13);
inline constexpr Key kSparseInitializer = bytesKey(15);
}  // namespace graph_field

namespace node_field {
inline constexpr Key kInput = bytesKey(1);
inline constexpr Key kOutput = bytesKey(2);
inline constexpr Key kName = bytesKey(3);
inline constexpr Key kType = bytesKey(4);
inline constexpr Key kAttribute = bytesKey(5);
inline constexpr Key kDomain = bytesKey(7);
inline constexpr Key kOverload = bytesKey(8);
}  // namespace node_field

namespace attribute_field {
inline constexpr Key kName = bytesKey(1);
inline constexpr Key kFloat = floatKey(2);
inline constexpr Key kInt = varintKey(3);
inline constexpr Key kString = bytesKey(4);
inline constexpr Key kTensor = bytesKey(5);
inline constexpr Key kGraph = bytesKey(6);
inline constexpr Key kFloats = floatKey(7);
inline constexpr Key kInts = varintKey(8);
inline constexpr Key kStrings = bytesKey(9);
inline constexpr Key kTensors = bytesKey(10);
inline constexpr Key kGraphs = bytesKey(11);
inline constexpr Key kType = bytesKey(14);
inline constexpr Key kTypes = bytesKey(15);
inline constexpr Key kKind = varintKey(20);
inline constexpr Key kReference = bytesKey(21);
inline constexpr Key kSparseTensor = bytesKey(22);
inline constexpr Key kSparseTensors = bytesKey(23);
}  // namespace attribute_field

namespace tensor_field {
inline constexpr Key kDims = varintKey(1);
inline constexpr Key kType = varintKey(2);
inline constexpr Key kFloats = floatKey(4);
inline constexpr Key kInt32s = varintKey(5);
inline constexpr Key kStrings = bytesKey(6);
inline constexpr Key kInt64s = varintKey(7);
inline constexpr Key kName = bytesKey(8);
inline constexpr Key kRaw = bytesKey(9);
inline constexpr Key kDoubles = keyOf(10, Kind::Fixed64);
inline constexpr Key kUint64s = varintKey(11);
inline constexpr Key kExternalData = bytesKey(13);
inline constexpr Key kLocation = varintKey(14);
}  // namespace tensor_field

namespace sparse_field {
inline constexpr Key kValues = bytesKey(1);
inline constexpr Key kIndices = bytesKey(2);
inline constexpr Key kDims = varintKey(3);
}  // namespace sparse_field

namespace value_info_field {
inline constexpr Key kName = bytesKey(1);
inline constexpr Key kType = bytesKey(2);
}  // namespace value_info_field

namespace type_field {
inline constexpr Key kTensor = bytesKey(1);
inline constexpr Key kSequence = bytesKey(4);
inline constexpr Key kMap = bytesKey(5);
inline constexpr Key kOpaque = bytesKey(7);
inline constexpr Key kSparseTensor = bytesKey(8);
inline constexpr Key kOptional = bytesKey(9);
}  // namespace type_field

namespace shape_field {
inline constexpr Key kDim = bytesKey(1);
}  // namespace shape_field

namespace dim_field {
inline constexpr Key kNumber = varintKey(1);
inline constexpr Key kName = bytesKey(2);
}  // namespace dim_field

/// TensorProto.DataLocation.EXTERNAL
inline constexpr int64_t kExternalLocation = 1;

/// The field that holds an attribute's value, by ONNX's number for the attribute's type.
inline constexpr std::array<Key, 15> kAttributeValueFields{
    0,
    attribute_field::kFloat,
    attribute_field::kInt,
    attribute_field::kString,
    attribute_field::kTensor,
    attribute_field::kGraph,
    attribute_field::kFloats,
    attribute_field::kInts,
    attribute_field::kStrings,
    attribute_field::kTensors,
    attribute_field::kGraphs,
    attribute_field::kSparseTensor,
    attribute_field::kSparseTensors,
    attribute_field::kType,
    attribute_field::kTypes,
};

/// ONNX's number for the type of attribute that this field holds; 0 if it holds none.
constexpr int64_t attributeKindOf(Key field) {
  for (size_t kind = 1; kind < kAttributeValueFields.size(); ++kind) {
    if (kAttributeValueFields[kind] == field) return static_cast<int64_t>(kind);
  }
  return 0;
}

}  // namespace netlathe::wire
