#pragma once

#include "ir/attribute.h"

namespace netlathe {

/// The words of `optimize`, with those of onnxsim and onnxslim put in netlathe's terms. See docs/command-line.md.
Strings translatePeerFlags(const Strings& words);

}  // namespace netlathe
