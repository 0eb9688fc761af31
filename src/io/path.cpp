#include "io/path.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace netlathe {
namespace {

// Models from Windows use backslashes, and so does Node there.
constexpr std::string_view kSeparators = "/\\";

}  // namespace

std::string_view fileName(std::string_view path) { return path.substr(path.find_last_of(kSeparators) + 1); }

std::string_view folderPrefix(std::string_view path) { return path.substr(0, path.size() - fileName(path).size()); }

std::string folderOf(std::string_view path) { return cat(folderPrefix(path), '.'); }

bool liesInFolder(std::string_view path, std::string_view folder) {
  if (!path.starts_with(folder)) return false;
  return fileName(folder).empty() || fileName(path.substr(folder.size(), 1)).empty();
}

bool hasEnding(std::string_view path, std::string_view ending) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return path.size() >= ending.size() &&
         std::ranges::equal(path.substr(path.size() - ending.size()), ending, {}, lower);
}

std::optional<std::string> confinedPath(std::string_view path) {
  // Any other colon may be part of a name. Where "C:a" does leave the folder, its real path shows that.
  const bool hasDrive = path.find_first_of(kSeparators) == 2 && path[1] == ':';
  if (hasDrive || path.find_first_of(kSeparators) == 0 || path.find('\0') != std::string_view::npos) {
    return std::nullopt;
  }
  std::vector<std::string_view> parts;
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find_first_of(kSeparators));
    path.remove_prefix(std::min(path.size(), part.size() + 1));
    if (part == "..") {
      if (parts.empty()) return std::nullopt;
      parts.pop_back();
    } else if (!part.empty() && part != ".") {
      parts.push_back(part);
    }
  }
  return parts.empty() ? std::nullopt : std::optional(join(parts, "/"));
}

}  // namespace netlathe
