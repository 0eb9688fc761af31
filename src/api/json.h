#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace netlathe {

using Json = nlohmann::ordered_json;

/// Names from a model may be any bytes, so invalid UTF-8 is replaced. Without an indent it is one line.
inline std::string dumpJson(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace netlathe
