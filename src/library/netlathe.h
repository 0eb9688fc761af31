#pragma once

// The C++ interface of an installed netlathe. See docs/installing.md.

#include <string>

namespace netlathe {

/// Optimizes the model at `input` into `output`, whose ending picks the format, and returns the report as JSON.
/// `options` is a JSON object with the options of the npm package, such as {"inputShape": {"x": [1, 3, 224, 224]}}.
/// Throws std::runtime_error with one line that names the cause; `output` is then as it was.
std::string optimize(const std::string& input, const std::string& output, const std::string& options = "{}");

}  // namespace netlathe
