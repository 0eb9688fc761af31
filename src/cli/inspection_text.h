#pragma once

#include <string>

#include "api/inspection.h"

namespace netlathe {

std::string inspectionText(const Inspection& inspection, const InspectOptions& options);

}  // namespace netlathe
