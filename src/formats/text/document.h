#pragma once

// Text whose large weights are not in memory: they stay in base64, in the file that is read or yet to be written.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/source.h"
#include "tensor/output_plan.h"

namespace netlathe {

struct OutputDocument {
  struct Part {
    std::string text;
    /// Follows the text.
    PayloadRef base64;
  };

  /// Appends the base64 of `bytes`, without reading them.
  void appendBase64(PayloadRef bytes);
  std::string toString() const;
  OutputPlan toPlan() const;

  std::vector<Part> parts;
  /// What follows the parts.
  std::string text;
};

class InputDocument {
 public:
  explicit InputDocument(std::string_view text) : text_(text) {}
  /// Leaves out each long run of base64 that stands between `opening` and a double quote.
  InputDocument(const SourceRef& source, std::string_view opening);

  /// Without a byte-order mark.
  std::string_view text() const;
  /// The bytes that a base64 string of `text()` stands for. Throws Error if it is not base64.
  PayloadRef decode(std::string_view base64) const;

 private:
  std::string text_;
  /// Each is handed out once, as a file could spell the mark of one again and again.
  mutable std::vector<PayloadRef> leftOut_;
};

/// Also without a byte-order mark.
std::string_view withoutLeadingSpace(std::string_view text);

std::string toBase64(std::string_view bytes);
/// Throws Error if it is not base64.
std::string fromBase64(std::string_view text);

}  // namespace netlathe
