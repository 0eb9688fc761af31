#pragma once

// Loading code, on each system. For the native command alone.

#include <filesystem>
#include <string>
#include <string_view>

namespace netlathe {

#ifdef _WIN32
inline constexpr std::string_view kLibraryPrefix;
#else
inline constexpr std::string_view kLibraryPrefix = "lib";
#endif

/// The library stays loaded. Without it or the symbol, the result is null and `cause` says why.
void* loadSymbol(const std::filesystem::path& library, const char* symbol, std::string& cause);

/// The running program; empty if the system does not tell.
std::filesystem::path programPath();

}  // namespace netlathe
