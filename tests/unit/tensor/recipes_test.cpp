#include "tensor/recipes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "kernels/cast.h"
#include "kernels/strides.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

using enum ElementType;

/// Counts its reads, and makes its bytes up.
class CountingSource final : public Source {
 public:
  CountingSource(uint64_t size, bool costly) : Source("counting"), size_(size), costly_(costly) {}
  uint64_t size() const override { return size_; }
  bool hasCostlyReads() const override { return costly_; }
  void read(uint64_t /*offset*/, std::span<uint8_t> out) const override {
    ++reads;
    largestRead = std::max(largestRead, out.size());
  }

  mutable size_t reads = 0;
  mutable size_t largestRead = 0;

 private:
  uint64_t size_;
  bool costly_;
};

class Recipes : public testing::Test {
 protected:
  int64_t below(int64_t limit) { return static_cast<int64_t>(random_() % static_cast<uint64_t>(limit)); }

  Ints randomDims() {
    const int64_t rank = 1 + below(4);
    Ints dims;
    for (int64_t axis = 0; axis < rank; ++axis) dims.push_back(1 + below(std::array{9000, 150, 32, 16}[rank - 1]));
    return dims;
  }

  TensorRef randomBits(ElementType type, const Ints& dims) {
    Bytes bytes(packedBytes(type, *checkedCount(dims)));
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random_());
    const uint64_t size = bytes.size();
    return makeTensor(type, dims, rangePayload({memorySource("bits", std::move(bytes)), 0, size}));
  }

  Array randomNumbers(ElementType type, const Ints& dims) {
    std::vector<double> values(*checkedCount(dims));
    for (double& value : values) value = static_cast<double>(below(2001) - 1000) / 77;
    return Array::fromDoubles(type, dims, values);
  }

  /// As a whole, and in ranges that start and end anywhere.
  void expectHolds(const TensorRef& tensor, const Array& expected) {
    ASSERT_TRUE(tensor);
    ASSERT_TRUE(tensor->load() == expected) << elementName(expected.type()) << testing::PrintToString(expected.dims());
    const PayloadRef bytes = makeTensor(expected)->payload;
    const auto size = static_cast<int64_t>(bytes->size());
    for (int round = 0; round < 4 && size > 0; ++round) {
      const int64_t offset = below(size);
      Bytes got(1 + below(size - offset));
      Bytes wanted = got;
      tensor->payload->read(offset, got);
      bytes->read(offset, wanted);
      ASSERT_TRUE(got == wanted) << offset << '+' << got.size();
    }
  }

  static Array transposed(const Array& array, const Ints& permutation) {
    const Ints original = rowMajorStrides(array.dims());
    Ints dims;
    Ints strides;
    for (const int64_t axis : permutation) {
      dims.push_back(array.dims()[axis]);
      strides.push_back(original[axis]);
    }
    return stridedCopy(array, dims, strides);
  }

  std::mt19937_64 random_{7};
};

TEST_F(Recipes, MoveElementsOfEveryWidth) {
  for (const ElementType type : {Uint2, Int4, Float6E2M3, Uint8, Float16, Float32, Int64, Complex128}) {
    for (int round = 0; round < 12; ++round) {
      const Ints dims = randomDims();
      const TensorRef tensor = randomBits(type, dims);
      const Array array = tensor->load();

      Ints permutation(dims.size());
      std::iota(permutation.begin(), permutation.end(), 0);
      std::ranges::shuffle(permutation, random_);
      expectHolds(transposedTensor(tensor, permutation), transposed(array, permutation));

      const auto axis = static_cast<size_t>(below(static_cast<int64_t>(dims.size())));
      const int64_t start = below(dims[axis] + 1);
      const int64_t end = start + below(dims[axis] - start + 1);
      const std::vector parts{slicedTensor(tensor, axis, 0, start), slicedTensor(tensor, axis, start, end),
                              slicedTensor(tensor, axis, end, dims[axis])};
      const Ints strides = rowMajorStrides(dims);
      expectHolds(parts[1], stridedCopy(array, parts[1]->dims, strides, start * strides[axis]));
      expectHolds(concatenatedTensor(parts, axis), array);
    }
  }
}

TEST_F(Recipes, ReorderBlocks) {
  for (const ElementType type : {Int4, Float16, Float32}) {
    for (int round = 0; round < 12; ++round) {
      Ints order(static_cast<size_t>(1 + below(5)));
      std::iota(order.begin(), order.end(), 0);
      std::ranges::shuffle(order, random_);
      Ints dims = randomDims();
      const auto axis = static_cast<size_t>(below(std::ssize(dims)));
      const int64_t block = std::exchange(dims[axis], dims[axis] * std::ssize(order));
      const TensorRef tensor = randomBits(type, dims);
      std::vector<TensorRef> parts;
      for (const int64_t index : order) parts.push_back(slicedTensor(tensor, axis, index * block, (index + 1) * block));
      expectHolds(reorderedTensor(tensor, axis, order), concatenatedTensor(parts, axis)->load());
    }
  }
  EXPECT_FALSE(reorderedTensor(randomBits(Float32, {5}), 0, {1, 0}));
  EXPECT_FALSE(reorderedTensor(randomBits(Float32, {4}), 0, {2, 0}));
}

TEST_F(Recipes, TransposeAcrossTiles) {
  for (const Ints& dims : {Ints{70, 1500, 3}, Ints{3, 100000, 1}}) {
    const TensorRef tensor = randomBits(Float32, dims);
    const Ints reversed{2, 1, 0};
    const TensorRef once = transposedTensor(tensor, reversed);
    expectHolds(once, transposed(tensor->load(), reversed));
    EXPECT_TRUE(sameTensor(*transposedTensor(once, reversed), *tensor));
  }
}

TEST_F(Recipes, TransposeAHugeWeightInFewSmallReads) {
  const Ints dims{4096, 4096};
  const auto source = std::make_shared<CountingSource>(64 << 20, true);
  const TensorRef tensor = transposedTensor(makeTensor(Float32, dims, rangePayload({source, 0, 64 << 20})), Ints{1, 0});
  EXPECT_EQ(source->reads, 0);
  Bytes band(8 << 20);
  tensor->payload->read(0, band);
  EXPECT_LE(source->reads, 32);
  EXPECT_LE(source->largestRead, 2 << 20);
}

TEST_F(Recipes, ScaleCastAndDequantize) {
  for (const ElementType type : {Float16, BFloat16, Float32, Float64}) {
    for (int round = 0; round < 8; ++round) {
      const Ints dims = randomDims();
      Ints factorDims(dims.begin() + below(static_cast<int64_t>(dims.size()) + 1), dims.end());
      for (int64_t& dim : factorDims) dim = below(2) == 0 ? 1 : dim;
      const Array factor = randomNumbers(type, factorDims);
      const std::vector<double> factors = broadcastArray(factor, dims).toDoubles();

      const Array array = randomNumbers(type, dims);
      std::vector<double> values = array.toDoubles();
      for (size_t index = 0; index < values.size(); ++index) values[index] *= factors[index];
      expectHolds(scaledTensor(makeTensor(array), factor), Array::fromDoubles(type, dims, values));

      const TensorRef bits = randomBits(Float32, dims);
      expectHolds(castTensor(bits, type), castArray(bits->load(), type));

      const TensorRef quantized = randomBits(round % 2 == 0 ? Int4 : Uint8, dims);
      const Array zero = randomBits(quantized->type, factorDims)->load();
      const std::vector<double> zeros = broadcastArray(zero, dims).toDoubles();
      values = quantized->load().toDoubles();
      for (size_t index = 0; index < values.size(); ++index)
        values[index] = (values[index] - zeros[index]) * factors[index];
      expectHolds(dequantizedTensor(quantized, factor, zero), Array::fromDoubles(type, dims, values));
    }
  }
}

TEST_F(Recipes, LongChainsStayShallow) {
  const Array array = randomNumbers(Float32, {2000});
  const Array minusOne = Array::fromInts(Float32, {}, Ints{-1});
  TensorRef tensor = makeTensor(array);
  for (int step = 0; step < 100; ++step) tensor = scaledTensor(tensor, minusOne);
  EXPECT_LE(tensor->payload->depth(), 32);
  expectHolds(tensor, array);
}

TEST_F(Recipes, DeclineWhatDoesNotFit) {
  const TensorRef tensor = randomBits(Float32, {2, 3});
  EXPECT_FALSE(transposedTensor(tensor, Ints{0, 0}));
  EXPECT_FALSE(transposedTensor(tensor, Ints{0, 2}));
  EXPECT_FALSE(slicedTensor(tensor, 1, 2, 4));
  EXPECT_FALSE(scaledTensor(tensor, Array(Float32, {2})));
  EXPECT_FALSE(scaledTensor(randomBits(Int32, {2}), Array(Float32, {2})));
  EXPECT_FALSE(castTensor(tensor, Int32));
  EXPECT_FALSE(concatenatedTensor(std::vector{tensor, randomBits(Float32, {2, 4})}, 0));
  EXPECT_FALSE(transposedTensor(makeTensor(Array(String, {1})), Ints{0}));
}

TEST_F(Recipes, ComparisonsSeeTheLastElement) {
  for (const ElementType type : {Float4E2M1, Float6E3M2, Float8E4M3FN, Float16, Float32, Float64}) {
    std::vector<double> values(7001, 1);
    const auto tensorOf = [&] { return makeTensor(Array::fromDoubles(type, {7001}, values)); };
    const TensorRef ones = tensorOf();
    EXPECT_EQ(uniformValue(*ones), Array::fromInts(type, {}, Ints{1}));
    EXPECT_TRUE(sameTensor(*ones, *tensorOf()));
    EXPECT_EQ(fingerprint(*ones), fingerprint(*tensorOf()));
    EXPECT_FALSE(sameTensor(*ones, *reshapedTensor(*ones, {1, 7001})));

    values.back() = -3;
    const TensorRef other = tensorOf();
    EXPECT_FALSE(uniformValue(*other));
    EXPECT_FALSE(sameTensor(*ones, *other));
    EXPECT_NE(contentHash(*ones), contentHash(*other));
    EXPECT_EQ(largestMagnitude(*other), 3);

    values[100] = std::numeric_limits<double>::quiet_NaN();
    EXPECT_EQ(std::isnan(largestMagnitude(*tensorOf())), elementBits(type) >= 8);
  }
}

}  // namespace
}  // namespace netlathe
