#pragma once

#include <string>

#include "inspect/inspection.h"

namespace netlathe {

std::string inspectionText(const Inspection& inspection, const Options& options);

}  // namespace netlathe
