#pragma once

#include <string>
#include <utility>

#include "tensor/payload.h"

namespace netlathe {

/// Bytes of a data file that lies beside the output already. The ONNX writer refers to them, and copies nothing.
class PlacedPayload final : public Payload {
 public:
  PlacedPayload(SourceRange range, std::string location) : range_(std::move(range)), location_(std::move(location)) {}

  uint64_t size() const override { return range_.size; }
  void read(uint64_t offset, std::span<uint8_t> out) const override {
    range_.source->read(range_.offset + offset, out);
  }
  const SourceRange* range() const override { return &range_; }
  /// From the folder of the output.
  const std::string& location() const { return location_; }

 private:
  SourceRange range_;
  std::string location_;
};

}  // namespace netlathe
