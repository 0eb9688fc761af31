#pragma once

// The types, tensors and attributes that edits carry as JSON.

#include <string>
#include <vector>

#include "api/json.h"
#include "ir/node.h"

namespace netlathe {

/// From the text form, such as "f32[n,3]".
std::shared_ptr<const Declaration> readDeclaration(const std::string& type);

/// From {type, shape} with either `elements` or the index of a `buffer`.
TensorRef readEditTensor(const Json& json, const std::vector<PayloadRef>& buffers);

/// JSON cannot tell 1 from 1.0, so the kind is that of the signature, or else that of the attribute that it replaces.
AttributeValue readAttributeValue(const Node& node, const std::string& name, const Json& json,
                                  const std::vector<PayloadRef>& buffers);

}  // namespace netlathe
