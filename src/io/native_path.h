#pragma once

// Paths are UTF-8 everywhere in netlathe, but UTF-16 in Windows. Not part of the WebAssembly build.

#include <filesystem>
#include <string>
#include <string_view>

namespace netlathe {

inline std::filesystem::path nativePath(std::string_view path) { return std::u8string(path.begin(), path.end()); }

inline std::string textOfPath(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace netlathe
