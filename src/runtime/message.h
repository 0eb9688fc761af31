#pragma once

// The fields of the messages that link.h describes.

#include <string>
#include <utility>

#include "ir/attribute.h"
#include "kernels/array.h"

namespace netlathe {

void appendNames(Strings& message, const Strings& names);
void appendTensor(Strings& message, const Array& array);

/// Takes the fields in order. Each call throws Error if they are not what it expects.
class MessageReader {
 public:
  explicit MessageReader(Strings message) : fields_(std::move(message)) {}

  bool isAtEnd() const { return next_ == fields_.size(); }
  std::string text();
  double number();
  size_t count();
  Strings names();
  Array tensor();

 private:
  Strings fields_;
  size_t next_ = 0;
};

}  // namespace netlathe
