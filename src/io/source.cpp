#include "io/source.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace netlathe {
namespace {

class MemorySource final : public Source {
 public:
  MemorySource(std::string name, Bytes bytes) : Source(std::move(name)), bytes_(std::move(bytes)) {}

  uint64_t size() const override { return bytes_.size(); }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    if (offset > size() || out.size() > size() - offset) fail(quote(name()), " ends too early");
    std::copy_n(bytes_.data() + offset, out.size(), out.data());
  }

 private:
  Bytes bytes_;
};

}  // namespace

SourceRef memorySource(std::string name, Bytes bytes) {
  return std::make_shared<MemorySource>(std::move(name), std::move(bytes));
}

}  // namespace netlathe
