#pragma once

// The types, tensors and attributes that edits and rules carry as JSON.

#include <string>
#include <vector>

#include "base/json.h"
#include "ir/model.h"

namespace netlathe {

/// From the text form, such as "f32[n,3]".
std::shared_ptr<const Declaration> readDeclaration(const std::string& type);

/// From {type, shape} with either `elements` or the index of a `buffer`.
TensorRef readEditTensor(const Json& json, const std::vector<PayloadRef>& buffers);

/// JSON cannot tell 1 from 1.0, so the kind is that of the signature or the function. An unknown operator's attribute
/// has the kind that {kind, value} gives, or else that of `old`, which it replaces.
AttributeValue readAttributeValue(const Operator& op, const std::string& name, const Attribute* old, const Json& json,
                                  const std::vector<PayloadRef>& buffers);

/// From {scales, zeroPoints, axis}.
std::shared_ptr<const Quantization> readEditQuantization(const Json& json);

/// What the library says, without its own code for the error.
std::string causeOf(const Json::exception& error);

}  // namespace netlathe
