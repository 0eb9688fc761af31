#pragma once

// How the parts of a model are called in what explains it. Names are as the file has them, and not yet printable.

#include <string>

#include "ir/model.h"

namespace netlathe {

/// Its own name, or else that of its first named result, or else its operator.
std::string nameOfNode(const Node& node);
Strings namesOfNodes(const Nodes& nodes);

/// Such as "f32[batch,3,?]".
std::string typeLabel(const DeclaredType& type);
/// "?" if it is null or has no type.
std::string typeLabel(const Declaration* declaration);
std::string typeLabel(const Tensor& tensor);
/// What inference has proved, or else what the file declares for an input or holds as a constant.
std::string typeLabel(const Value& value);

}  // namespace netlathe
