#include "tensor/plan_stream.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <numeric>

#include "base/error.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;

class RecordingSink final : public Sink {
 public:
  explicit RecordingSink(bool canCopy) : canCopy_(canCopy) {}

  void write(std::span<const uint8_t> part) override { bytes.insert(bytes.end(), part.begin(), part.end()); }
  /// Less than is asked for, as the kernel may.
  uint64_t copy(const SourceRange& range) override {
    if (!canCopy_) return 0;
    Bytes part(std::min<size_t>(range.size, 300'000));
    range.source->read(range.offset, part);
    write(part);
    copied += part.size();
    return part.size();
  }

  Bytes bytes;
  uint64_t copied = 0;

 private:
  bool canCopy_;
};

/// Far too large to read, and broken from its fourth mebibyte on.
class BrokenPayload final : public Payload {
 public:
  uint64_t size() const override { return uint64_t{1} << 50; }
  void read(uint64_t offset, std::span<uint8_t> /*out*/) const override {
    ++reads;
    if (offset >= 3 * kMebibyte) fail("broken at ", offset / kMebibyte);
  }

  mutable std::atomic<int> reads = 0;
};

OutputPlan planOfEveryKind() {
  Array numbers(ElementType::Uint32, {kMebibyte / 2});
  std::iota(numbers.as<uint32_t>().begin(), numbers.as<uint32_t>().end(), 0x3F000000);
  const SourceRef source = memorySource("weights", Bytes(numbers.bytes().begin(), numbers.bytes().end()));
  const TensorRef weight = makeTensor(ElementType::Float32, {512, 1024}, rangePayload({source, 0, source->size()}));
  OutputPlan plan;
  plan.append("head");
  plan.append(weight->payload);
  plan.append(transposedTensor(weight, Ints{1, 0})->payload);
  plan.align(4096);
  plan.append(weight->payload);
  plan.append(weight->payload);
  plan.append(scaledTensor(weight, Array::fromInts(ElementType::Float32, {}, Ints{3}))->payload);
  plan.append(rangePayload({source, 5, 100}));
  plan.append(castTensor(weight, ElementType::Float16)->payload);
  plan.append("tail");
  return plan;
}

TEST(PlanStreams, WriteTheSameBytesOnAnyNumberOfThreads) {
  const OutputPlan plan = planOfEveryKind();
  const Bytes expected = plan.toBytes();
  for (const size_t threads : {1, 2, 3, 64}) {
    const bool canCopy = threads != 3;
    RecordingSink sink(canCopy);
    for (PlanStream stream(plan, sink, threads); !stream.isDone();) stream.step();
    EXPECT_TRUE(sink.bytes == expected) << threads;
    // Only the two weights that keep their place within a page.
    EXPECT_EQ(sink.copied, canCopy ? 4 * kMebibyte : 0);
  }
}

TEST(PlanStreams, ThrowTheFirstFailureInItsTurn) {
  for (const size_t threads : {1, 4}) {
    OutputPlan plan;
    plan.append(std::make_shared<BrokenPayload>());
    RecordingSink sink(false);
    PlanStream stream(plan, sink, threads);
    try {
      while (!stream.isDone()) stream.step();
    } catch (const Error& error) {
      EXPECT_STREQ(error.what(), "broken at 3");
    }
    EXPECT_EQ(sink.bytes.size(), 3 * kMebibyte);
  }
}

TEST(PlanStreams, ReadLittleAheadAndStopWhenDestroyed) {
  const auto payload = std::make_shared<BrokenPayload>();
  OutputPlan plan;
  plan.append(payload);
  RecordingSink sink(false);
  PlanStream(plan, sink, 4).step();
  EXPECT_LE(payload->reads, 4);
  EXPECT_EQ(sink.bytes.size(), kMebibyte);
}

}  // namespace
}  // namespace netlathe
