#pragma once

#include <string>
#include <system_error>

namespace netlathe {

/// The system's own words as the end of a message, such as "no space left on device".
inline std::string systemCause(std::error_code error) {
  std::string cause = error.message();
  cause.erase(cause.find_last_not_of(". \r\n") + 1);
  if (!cause.empty() && cause[0] >= 'A' && cause[0] <= 'Z') cause[0] = static_cast<char>(cause[0] - 'A' + 'a');
  return cause;
}

}  // namespace netlathe
