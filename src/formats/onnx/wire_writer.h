#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/onnx/wire.h"
#include "tensor/output_plan.h"

namespace netlathe::wire {

/// Builds a message in one pass. Payloads are only noted, so its memory does not depend on them.
class Writer {
 public:
  void number(Key key, uint64_t bits);
  void integer(Key key, int64_t value) { number(key, static_cast<uint64_t>(value)); }
  void text(Key key, std::string_view value);
  void payload(Key key, const PayloadRef& body);
  /// These two leave out a field that is zero or empty.
  void integerIfSet(Key key, int64_t value);
  void textIfSet(Key key, std::string_view value);

  /// The fields up to the matching `end` form a message of their own.
  void begin(Key key);
  /// Adds the fields that the message carries, and closes it.
  void end(std::string_view extra = {});
  /// The same for the outermost message.
  OutputPlan finish(std::string_view extra);

 private:
  struct Gap {
    size_t position;
    PayloadRef payload;
  };
  struct OpenMessage {
    size_t start = 0;
    size_t gapCount = 0;
    uint64_t gapBytes = 0;
    /// A bit for each of the low field numbers that it has so far.
    uint64_t fieldsWritten = 0;
  };

  void carry(std::string_view extra);

  std::string bytes_;
  std::vector<Gap> gaps_;
  uint64_t gapBytes_ = 0;
  std::vector<OpenMessage> open_{OpenMessage{}};
};

}  // namespace netlathe::wire
