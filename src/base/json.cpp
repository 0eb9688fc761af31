#include "base/json.h"

#include "base/error.h"

namespace netlathe {

Json parseOptionsObject(std::string_view text) {
  // No option is deeper, and copying or printing a value recurses.
  const auto limitDepth = [](int depth, Json::parse_event_t, const Json&) {
    if (depth > 8) failUsage("the options are nested too deeply");
    return true;
  };
  Json object = Json::parse(text, limitDepth, false);
  if (!object.is_object()) failUsage("the options must be an object");
  return object;
}

}  // namespace netlathe
