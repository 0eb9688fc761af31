#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/strides.h"
#include "tensor/recipe.h"
#include "tensor/recipes.h"
#include "tensor/strided_view.h"

namespace netlathe {
namespace {

/// Each row of the result is a row of each part in turn.
class InterleavingRecipe final : public Recipe {
 public:
  /// No part is empty.
  InterleavingRecipe(std::vector<PayloadRef> parts, uint64_t size, uint64_t rows)
      : Recipe(size, 1), parts_(std::move(parts)), rows_(rows) {
    for (const PayloadRef& part : parts_) dependOn(*part);
  }

 private:
  void compute(uint64_t first, std::span<uint8_t> out) const override {
    const uint64_t rowSize = size() / rows_;
    Bytes buffer;
    uint64_t column = 0;
    for (const PayloadRef& part : parts_) {
      const uint64_t width = part->size() / rows_;
      const auto bytesBefore = [&](uint64_t position) {
        return (position / rowSize * width) + std::clamp(position % rowSize, column, column + width) - column;
      };
      const auto placeOf = [&](uint64_t offset) {
        return out.subspan(static_cast<size_t>((offset / width * rowSize) + column + (offset % width) - first));
      };
      const uint64_t begin = bytesBefore(first);
      const auto count = static_cast<size_t>(bytesBefore(first + out.size()) - begin);
      if (count > width - (begin % width)) {
        buffer.resize(count);
        part->read(begin, buffer);
        for (size_t done = 0; done < count;) {
          const auto run = static_cast<size_t>(std::min<uint64_t>(count - done, width - ((begin + done) % width)));
          std::copy_n(&buffer[done], run, placeOf(begin + done).data());
          done += run;
        }
      } else if (count > 0) {
        part->read(begin, placeOf(begin).first(count));
      }
      column += width;
    }
  }

  std::vector<PayloadRef> parts_;
  uint64_t rows_;
};

/// Each row of the result has the blocks of that row in another order.
class ReorderingRecipe final : public Recipe {
 public:
  ReorderingRecipe(PayloadRef source, Ints order, uint64_t blockSize)
      : Recipe(source->size(), 1), source_(std::move(source)), order_(std::move(order)), blockSize_(blockSize) {
    dependOn(*source_);
  }

 private:
  void compute(uint64_t first, std::span<uint8_t> out) const override {
    const uint64_t rowSize = blockSize_ * order_.size();
    // Short rows are read all at once, as a read for each block would take far longer.
    const uint64_t begin = first / rowSize * rowSize;
    Bytes rows(rowSize <= out.size()
                   ? static_cast<size_t>(((first + out.size() - 1) / rowSize * rowSize) + rowSize - begin)
                   : 0);
    if (!rows.empty()) source_->read(begin, rows);
    for (size_t done = 0; done < out.size();) {
      const uint64_t row = (first + done) / rowSize * rowSize;
      const uint64_t column = first + done - row;
      const auto block = static_cast<uint64_t>(order_[static_cast<size_t>(column / blockSize_)]);
      const uint64_t from = row + (block * blockSize_) + (column % blockSize_);
      const auto run = static_cast<size_t>(std::min<uint64_t>(out.size() - done, blockSize_ - (column % blockSize_)));
      if (rows.empty()) {
        source_->read(from, out.subspan(done, run));
      } else {
        std::copy_n(&rows[static_cast<size_t>(from - begin)], run, &out[done]);
      }
      done += run;
    }
  }

  PayloadRef source_;
  Ints order_;
  uint64_t blockSize_;
};

TensorRef viewOfTensor(const Tensor& tensor, Ints dims, const Ints& strides, int64_t start) {
  PayloadRef view = stridedView(unpackedPayload(tensor), itemSizeOf(tensor.type), dims, strides, start);
  return finishRecipe(tensor.type, std::move(dims), std::move(view), tensor);
}

std::optional<Ints> concatenatedDims(std::span<const TensorRef> parts, size_t axis) {
  Ints dims = parts[0]->dims;
  if (axis >= dims.size()) return std::nullopt;
  std::optional<int64_t> total = 0;
  for (const TensorRef& part : parts) {
    if (!hasPlainElements(*part) || part->type != parts[0]->type || part->dims.size() != dims.size())
      return std::nullopt;
    dims[axis] = part->dims[axis];
    total = checkedAdd(*total, dims[axis]);
    if (!total || part->dims != dims) return std::nullopt;
  }
  dims[axis] = *total;
  return dims;
}

}  // namespace

TensorRef transposedTensor(const TensorRef& tensor, std::span<const int64_t> permutation) {
  const size_t rank = tensor->dims.size();
  if (!hasPlainElements(*tensor) || permutation.size() != rank) return nullptr;
  const Ints original = rowMajorStrides(tensor->dims);
  std::vector<bool> isTaken(rank);
  Ints dims;
  Ints strides;
  for (const int64_t entry : permutation) {
    const auto axis = static_cast<size_t>(entry);
    if (entry < 0 || std::cmp_greater_equal(entry, rank) || isTaken[axis]) return nullptr;
    isTaken[axis] = true;
    dims.push_back(tensor->dims[axis]);
    strides.push_back(original[axis]);
  }
  return viewOfTensor(*tensor, std::move(dims), strides, 0);
}

TensorRef slicedTensor(const TensorRef& tensor, size_t axis, int64_t start, int64_t end) {
  Ints dims = tensor->dims;
  if (!hasPlainElements(*tensor) || axis >= dims.size() || start < 0 || start > end || end > dims[axis]) return nullptr;
  const Ints strides = rowMajorStrides(dims);
  dims[axis] = end - start;
  return viewOfTensor(*tensor, std::move(dims), strides, start * strides[axis]);
}

TensorRef reorderedTensor(const TensorRef& tensor, size_t axis, const Ints& order) {
  const Ints& dims = tensor->dims;
  const auto isBlock = [&order](int64_t index) { return index >= 0 && index < std::ssize(order); };
  if (!hasPlainElements(*tensor) || axis >= dims.size() || order.empty() || dims[axis] % std::ssize(order) != 0 ||
      !std::ranges::all_of(order, isBlock)) {
    return nullptr;
  }
  if (tensor->count() == 0) return tensor;
  const auto block = static_cast<uint64_t>(dims[axis] / std::ssize(order) * rowMajorStrides(dims)[axis]);
  return finishRecipe(
      tensor->type, dims,
      std::make_shared<ReorderingRecipe>(unpackedPayload(*tensor), order, block * itemSizeOf(tensor->type)), *tensor);
}

TensorRef concatenatedTensor(std::span<const TensorRef> parts, size_t axis) {
  std::optional<Ints> dims = parts.empty() ? std::nullopt : concatenatedDims(parts, axis);
  if (!dims) return nullptr;
  std::vector<PayloadRef> payloads;
  uint64_t size = 0;
  for (const TensorRef& part : parts) {
    if (part->count() == 0) continue;
    size += payloads.emplace_back(unpackedPayload(*part))->size();
  }
  const auto rows = static_cast<uint64_t>(checkedCount(std::span(*dims).first(axis)).value_or(0));
  return finishRecipe(parts[0]->type, std::move(*dims),
                      std::make_shared<InterleavingRecipe>(std::move(payloads), size, rows), *parts[0]);
}

}  // namespace netlathe
