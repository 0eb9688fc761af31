#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "io/source.h"

namespace netlathe {

/// Pieces of Python's memory as one file, without a copy. Python keeps them for as long as they may be read.
class LentSource final : public Source {
 public:
  LentSource(std::string name, std::span<const std::string_view> pieces)
      : Source(std::move(name)), pieces_(pieces.begin(), pieces.end()) {
    for (const std::string_view piece : pieces) starts_.push_back(starts_.back() + piece.size());
  }

  uint64_t size() const override { return starts_.back(); }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    if (offset > size() || out.size() > size() - offset) fail(quote(name()), " ends too early");
    auto index = static_cast<size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin()) - 1;
    for (; !out.empty(); ++index) {
      const size_t count =
          pieces_[index].copy(reinterpret_cast<char*>(out.data()), out.size(), offset - starts_[index]);
      offset += count;
      out = out.subspan(count);
    }
  }

 private:
  std::vector<std::string_view> pieces_;
  /// Of each piece, and then the end of the last.
  std::vector<uint64_t> starts_{0};
};

}  // namespace netlathe
