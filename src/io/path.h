#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace netlathe {

/// What follows the last separator.
std::string_view fileName(std::string_view path);
/// What precedes `fileName`, with the separator; it may be empty.
std::string_view folderPrefix(std::string_view path);
/// The folder that holds `path`, as a path of its own.
std::string folderOf(std::string_view path);
/// Whether `path` lies in `folder` or below it. Both are spelled alike, as real paths are.
bool liesInFolder(std::string_view path, std::string_view folder);
/// Whatever the case of the path's letters. `ending` is in lower case.
bool hasEnding(std::string_view path, std::string_view ending);
/// A path from a model, with "/" between its parts and without "." and "..". Nothing if it is absolute or empty,
/// or leaves the folder that it starts from.
std::optional<std::string> confinedPath(std::string_view path);

}  // namespace netlathe
