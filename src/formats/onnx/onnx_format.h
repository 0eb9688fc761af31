#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "ir/model.h"
#include "tensor/output_plan.h"

namespace netlathe {

/// Smaller tensors may be shapes or axes, which ONNX's inference reads only from the model file.
inline constexpr uint64_t kSmallestExternalWeight = 1024;

/// Whether a file that starts with these bytes is likely to be an ONNX model, whole or not.
bool looksLikeOnnx(std::span<const uint8_t> head);

/// Reads the structure and leaves the weights where they are. `opener` may be empty. The model is not verified.
std::unique_ptr<Model> readOnnx(const SourceRef& source, const SourceOpener& opener);

/// The `location` of each external tensor, once, as `confinedPath` spells it. It builds no graph, and a damaged file
/// gives those that come before the damage. Throws ReadError.
std::set<std::string> dataLocationsIn(const SourceRef& source);

/// The model file, and the data file if one is needed. Nodes keep their order and values their names.
OutputFiles planOnnx(const Model& model, const std::string& name, const std::string& dataName);

}  // namespace netlathe
