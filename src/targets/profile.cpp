#include "targets/profile.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "ir/value.h"

namespace netlathe {
namespace {

using ProfileJson = nlohmann::ordered_json;

/// The N of "1.N" or "1.N.P".
int releaseNumber(std::string_view text) {
  constexpr int kOldestKnown = 18;
  const char* end = text.data() + text.size();
  int number = 0;
  int patch = 0;
  std::from_chars_result read{text.data(), std::errc::invalid_argument};
  if (text.starts_with("1.")) read = std::from_chars(text.data() + 2, end, number);
  if (read.ec == std::errc() && read.ptr != end && *read.ptr == '.') read = std::from_chars(read.ptr + 1, end, patch);
  if (read.ec != std::errc() || read.ptr != end || number < kOldestKnown) {
    failUsage(quote(text), " is no release of ONNX Runtime from 1.18 on, such as 1.23");
  }
  return number;
}

/// One field of a profile, or a part of one.
class ProfileField {
 public:
  ProfileField(std::string_view key, const ProfileJson& json) : key_(key), json_(json) {}

  std::string text() const {
    expect(json_.is_string(), "a string");
    return json_.get<std::string>();
  }

  bool flag() const {
    expect(json_.is_boolean(), "true or false");
    return json_.get<bool>();
  }

  int64_t count() const {
    expect(json_.is_number_unsigned() && json_.get<uint64_t>() <= INT32_MAX, "whole numbers");
    return json_.get<int64_t>();
  }

  int64_t alignment() const {
    constexpr int64_t kLargestPage = 2 << 20;
    const int64_t bytes = count();
    expect(bytes <= kLargestPage && (bytes & (bytes - 1)) == 0, "a power of two, up to 2097152");
    return bytes;
  }

  Strings words() const {
    expect(json_.is_string() || json_.is_array(), "names, in an array or with spaces between them");
    Strings words;
    if (json_.is_array()) {
      for (const ProfileJson& item : json_) words.push_back(ProfileField(key_, item).text());
    } else {
      std::string listed = text();
      std::ranges::replace_if(listed, [](char c) { return c == ',' || c == '\t' || c == '\n'; }, ' ');
      for (const std::string_view word : splitWords(listed)) words.emplace_back(word);
    }
    std::erase(words, "");
    return words;
  }

  std::vector<ElementType> types() const {
    std::vector<ElementType> types;
    for (const std::string& word : words()) {
      const auto type = parseElementType(word);
      expect(type.has_value(), cat("types such as f32, i64 and bool, but not ", quote(word)));
      types.push_back(*type);
    }
    return types;
  }

  Profile::ByOperator<int64_t> numbersByOperator() const {
    Profile::ByOperator<int64_t> table;
    expect(json_.is_object(), "an object with an array for each operator");
    for (const auto& [op, numbers] : json_.items()) {
      expect(numbers.is_array(), "an object with an array for each operator");
      for (const ProfileJson& number : numbers) table[op].push_back(ProfileField(key_, number).count());
    }
    return table;
  }

  Profile::ByOperator<ElementType> operators() const {
    Profile::ByOperator<ElementType> table;
    if (!json_.is_object()) {
      for (const std::string& op : words()) table.try_emplace(op);
      return table;
    }
    for (const auto& [group, names] : json_.items()) {
      const auto listed = group == "*" ? std::vector<ElementType>() : ProfileField(key_, ProfileJson(group)).types();
      for (const std::string& op : ProfileField(key_, names).words()) {
        table[op].insert(table[op].end(), listed.begin(), listed.end());
      }
    }
    return table;
  }

  std::string oneOf(std::string_view first, std::string_view second) const {
    const std::string word = text();
    expect(word == first || word == second, cat(first, " or ", second));
    return word;
  }

 private:
  void expect(bool holds, std::string_view what) const {
    if (!holds) failUsage("the field ", quote(key_), " takes ", what);
  }

  std::string_view key_;
  const ProfileJson& json_;
};

struct FieldReader {
  std::string_view key;
  void (*read)(Profile&, const ProfileField&);
};

constexpr FieldReader kFieldReaders[] = {
    {"name", [](Profile& p, const ProfileField& f) { p.name = f.text(); }},
    {"summary", [](Profile& p, const ProfileField& f) { p.summary = f.text(); }},
    {"source", [](Profile& p, const ProfileField& f) { p.source = f.text(); }},
    {"version", [](Profile& p, const ProfileField& f) { p.version = f.text(); }},
    {"oldestRelease", [](Profile& p, const ProfileField& f) { p.oldestRelease = releaseNumber(f.text()); }},
    {"dialect", [](Profile& p, const ProfileField& f) { p.dialect = f.oneOf("onnx", "tflite"); }},
    {"operators", [](Profile& p, const ProfileField& f) { p.operators = f.operators(); }},
    {"lackedTypes", [](Profile& p, const ProfileField& f) { p.lackedTypes = f.types(); }},
    {"madeTypes", [](Profile& p, const ProfileField& f) { p.madeTypes = f.operators(); }},
    {"operandRanks", [](Profile& p, const ProfileField& f) { p.operandRanks = f.numbersByOperator(); }},
    {"constantOperands", [](Profile& p, const ProfileField& f) { p.constantOperands = f.numbersByOperator(); }},
    {"maxRank", [](Profile& p, const ProfileField& f) { p.maxRank = f.count(); }},
    {"maxSize", [](Profile& p, const ProfileField& f) { p.maxSize = f.count(); }},
    {"maxSplit", [](Profile& p, const ProfileField& f) { p.maxSplit = f.count(); }},
    {"staticShapes", [](Profile& p, const ProfileField& f) { p.staticShapes = f.flag(); }},
    {"explicitBroadcasts", [](Profile& p, const ProfileField& f) { p.explicitBroadcasts = f.flag(); }},
    {"sizesOnCpu", [](Profile& p, const ProfileField& f) { p.sizesOnCpu = f.flag(); }},
    {"passes", [](Profile& p, const ProfileField& f) { p.passes = f.words(); }},
    {"skip", [](Profile& p, const ProfileField& f) { p.skip = f.words(); }},
    {"layout", [](Profile& p, const ProfileField& f) { p.layout = f.oneOf("nchw", "nhwc"); }},
    {"alignment", [](Profile& p, const ProfileField& f) { p.alignment = f.alignment(); }},
};

Profile profileNamed(std::string_view name) {
  if (const size_t at = name.find('@'); at != std::string_view::npos) {
    Profile profile = profileNamed(name.substr(0, at));
    if (profile.oldestRelease == 0) failUsage("the target ", quote(profile.name), " takes no release after @");
    profile.oldestRelease = releaseNumber(name.substr(at + 1));
    profile.name = name;
    return profile;
  }
  Strings names;
  for (const BuiltInProfile& profile : builtInProfiles()) {
    if (profile.name == name) return parseProfile(profile.json, std::string(name));
    names.emplace_back(profile.name);
  }
  const std::string close = suggestion(name, names);
  failUsage("there is no target ", quote(name), close.empty() ? cat("; the targets are ", join(names)) : close);
}

ProfileJson parseProfileText(std::string_view text) {
  // Nothing valid is deeper, and copying an object that holds deep values would recurse.
  const auto limitDepth = [](int depth, ProfileJson::parse_event_t, const ProfileJson&) {
    if (depth > 8) failUsage("it is nested too deeply to be a profile");
    return true;
  };
  try {
    return ProfileJson::parse(text, limitDepth, true, true);
  } catch (const ProfileJson::exception& error) {
    const std::string_view message = error.what();
    failUsage("it is not JSON: ", printable(message.substr(message.find(']') + 2, 160)));
  }
}

}  // namespace

bool Profile::has(std::string_view op, ElementType type) const {
  if (!has(op) || std::ranges::count(lackedTypes, type) > 0) return false;
  const auto* types = operators ? &operators->find(op)->second : nullptr;
  return !types || types->empty() || std::ranges::count(*types, type) > 0;
}

bool Profile::mayMake(std::string_view op, ElementType type) const {
  const auto limit = madeTypes.find(op);
  return has(op, type) &&
         (limit == madeTypes.end() || limit->second.empty() || std::ranges::count(limit->second, type) > 0);
}

std::string profileLabel(const Operator& op) { return op.isStandard ? op.type : cat(op.domain, '.', op.type); }

const Value* typedValue(const Node& node) {
  const std::string& type = node.op().type;
  const bool byResult = type == "ConstantOfShape" || type == "OneHot" || type == "Where" || type == "SPLIT" ||
                        type == "TRANSPOSE_CONV" || node.inputs().empty();
  return byResult ? node.output() : node.input(0);
}

const Profile& portableProfile() {
  static const Profile kPortable = profileNamed("portable");
  return kPortable;
}

std::vector<BuiltInProfile> builtInProfiles() {
  return {
#include "profiles.inc"
  };
}

Profile findProfile(std::string_view nameOrJson) {
  if (nameOrJson.find('{') != std::string_view::npos) return parseProfile(nameOrJson, "custom");
  return profileNamed(nameOrJson.empty() ? "portable" : nameOrJson);
}

Profile parseProfile(std::string_view json, std::string name) {
  const ProfileJson object = parseProfileText(json);
  if (!object.is_object()) failUsage("a profile is a JSON object");
  const auto base = object.find("extends");
  Profile profile = base == object.end() ? Profile() : profileNamed(ProfileField("extends", *base).text());
  if (base == object.end() && name != "portable") profile.madeTypes = portableProfile().madeTypes;
  profile.name = std::move(name);
  for (const auto& [key, value] : object.items()) {
    const auto* reader = std::ranges::find(kFieldReaders, key, &FieldReader::key);
    if (reader != std::end(kFieldReaders)) {
      reader->read(profile, {key, value});
    } else if (key != "extends") {
      Strings keys{"extends"};
      for (const FieldReader& known : kFieldReaders) keys.emplace_back(known.key);
      failUsage("a profile has no field ", quote(key), suggestion(key, keys));
    }
  }
  return profile;
}

}  // namespace netlathe
