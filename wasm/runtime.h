#pragma once

#include <memory>

#include "host.h"
#include "runtime/runtime.h"

namespace netlathe {

/// Over the `Links` of src/runtime/link.ts.
std::unique_ptr<Runtimes> hostRuntimes(const val& links);

}  // namespace netlathe
