#pragma once

#include "ir/dialect.h"

namespace netlathe {

const Dialect& onnxDialect();

}  // namespace netlathe
