#include "verify/cache_links.h"

#include <algorithm>
#include <cctype>

namespace netlathe {
namespace {

/// "past_key_values.0.key" and "present.0.key" both give "0key".
std::string timelessName(const std::string& name) {
  std::string rest;
  for (const unsigned char letter : name) {
    if (std::isalnum(letter) != 0) rest += static_cast<char>(std::tolower(letter));
  }
  for (const std::string_view word : splitWords("keyvalues past present cache updated next new output input out in")) {
    if (const size_t at = rest.find(word); at != std::string::npos) rest.erase(at, word.size());
  }
  return rest;
}

}  // namespace

CacheLinks findCacheLinks(const InputSpace& space, const Strings& outputs) {
  Strings names;
  for (const std::string& output : outputs) names.push_back(timelessName(output));
  CacheLinks links;
  bool areAllNamed = true;
  for (const InputSlot& input : space.inputs) {
    if (!input.isCache) continue;
    const auto found = std::ranges::find(names, timelessName(input.value->name));
    links.emplace_back(input.value->name, found - names.begin());
    areAllNamed = areAllNamed && found != names.end();
  }
  if (areAllNamed) return links;
  if (outputs.size() == links.size() + 1) {
    for (size_t index = 0; index < links.size(); ++index) links[index].second = index + 1;
    return links;
  }
  // A decoder that only continues returns no cache of its encoder.
  std::erase_if(links, [&](const auto& link) { return link.second == names.size(); });
  return links;
}

void feedBack(Feed& feed, const CacheLinks& links, const Outputs& outputs, const Feed& last) {
  for (const auto& [input, place] : links) {
    const bool isGiven = outputs[place].size() == 1 && outputs[place][0].count() > 0;
    feed[input] = isGiven ? outputs[place][0] : last.at(input);
  }
}

}  // namespace netlathe
