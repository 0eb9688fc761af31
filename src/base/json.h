#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace netlathe {

using Json = nlohmann::ordered_json;

/// Names from a model may be any bytes, so invalid UTF-8 is replaced. Without an indent it is one line.
inline std::string dumpJson(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Takes linear time, where adding the keys one by one would search the object for each.
template <typename Key, typename Item>
Json objectJson(const std::map<Key, Item>& items) {
  Json::object_t object;
  object.reserve(items.size());
  for (const auto& [key, item] : items) object.emplace_back(key, item);
  return object;
}

/// The options of a call to the package or the library. Throws UsageError unless they are a JSON object.
Json parseOptionsObject(std::string_view text);

}  // namespace netlathe
