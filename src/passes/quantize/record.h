#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace netlathe {

struct QuantizedLayer {
  std::string name;
  std::string op;
  std::string_view scheme;
  uint64_t bytesBefore = 0;
  uint64_t bytesAfter = 0;
  double errorShare = 0;
};

struct QuantizationRecord {
  std::string_view mode;
  uint64_t samples = 0;
  /// On the samples, if there was a limit.
  std::optional<double> error;
  /// One for each weight, under the name of the first node that reads it.
  std::vector<QuantizedLayer> layers;
  /// Sentences for the report.
  std::vector<std::string> notes;
};

}  // namespace netlathe
