#pragma once

#include <stdexcept>

#include "base/text.h"

namespace netlathe {

/// Bad input or a failed check. The message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option or argument that makes no sense, whatever the model.
class UsageError : public Error {
 public:
  using Error::Error;
};

template <typename Kind>
[[noreturn]] void throwJoined(std::initializer_list<TextPart> parts) {
  throw Kind(joinParts(parts));
}

template <typename... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throwJoined<Error>({TextPart(parts)...});
}

template <typename... Parts>
[[noreturn]] void failUsage(const Parts&... parts) {
  throwJoined<UsageError>({TextPart(parts)...});
}

}  // namespace netlathe
