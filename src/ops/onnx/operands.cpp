#include "ops/onnx/operands.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/limits.h"

namespace netlathe::onnx {
namespace {

/// A longer list of sizes or axes is not read.
constexpr int64_t kMaxEntries = int64_t{1} << 20;

std::optional<int64_t> staticCount(const Value& value) {
  const std::optional<Ints> dims = value.type.staticShape();
  return dims ? checkedCount(*dims) : std::nullopt;
}

/// Runs a kernel on tags in place of the elements that it copies. A tag is an index into `tagged_`.
class TaggedEvaluation final : public EvalContext {
 public:
  explicit TaggedEvaluation(InferContext& inference) : inference_(inference) {}

  bool addOperand(const Value* value, bool isData) {
    Datum& added = operands_.emplace_back();
    if (!value) return true;
    std::optional<Ints> dims = value->type.staticShape();
    if (!dims || !value->contents) return false;
    std::optional<Ints> elements = isData ? tag(*value->contents) : toNumbers(*value->contents);
    if (!elements) return false;
    added = Datum::tensor(Array::fromInts(ElementType::Int64, std::move(*dims), *elements));
    return true;
  }

  const Node& node() const override { return inference_.node(); }
  const Datum* datum(size_t index) const override { return node().input(index) ? &operands_[index] : nullptr; }
  void setDatum(size_t output, Datum datum) override {
    Dims contents;
    for (const int64_t index : datum.array->as<int64_t>()) contents.push_back(tagged_[static_cast<size_t>(index)]);
    inference_.setContents(output, std::move(contents));
  }
  // The sizes of the results have been inferred, and are small.
  void reserve(std::span<const int64_t> /*dims*/) override {}
  void spend(uint64_t /*steps*/) override {}
  std::vector<Datum> runSubgraph(const Graph* /*graph*/, std::vector<Datum> /*inputs*/) override { return {}; }

 private:
  Ints tag(const Dims& contents) {
    Ints tags;
    for (const Dim element : contents) {
      tags.push_back(static_cast<int64_t>(tagged_.size()));
      tagged_.push_back(element);
    }
    return tags;
  }

  InferContext& inference_;
  std::vector<Datum> operands_;
  /// Tag 0 is the zero that kernels fill with.
  Dims tagged_{0};
};

}  // namespace

std::optional<Dims> Operands::shape(size_t index) const {
  if (!has(index)) return std::nullopt;
  return context_ ? toDims(context_->input(index).dims()) : node_->input(index)->type.shape;
}

std::optional<Dims> Operands::entries(size_t index) const {
  if (!has(index)) return std::nullopt;
  if (context_) {
    const Array& array = context_->input(index);
    return isInteger(array.type()) ? std::optional(toDims(array.toInts())) : std::nullopt;
  }
  const Value& value = *node_->input(index);
  if (value.contents) return value.contents;
  const std::optional<int64_t> count = staticCount(value);
  if (!count || *count > kMaxEntries) return std::nullopt;
  if (const std::optional<Ints> elements = value.ints()) return toDims(*elements);
  if (*count > 2 * static_cast<int64_t>(kMaxRank)) return std::nullopt;
  return Dims(static_cast<size_t>(*count), Dim::unknown());
}

Dim Operands::entry(size_t index) const {
  const std::optional<Dims> all = entries(index);
  return all && all->size() == 1 ? all->front() : Dim::unknown();
}

std::optional<Dims> Operands::argument(std::string_view name, size_t index) const {
  return has(index) ? entries(index) : toDims(node_->intsAttribute(name));
}

std::optional<Ints> Operands::numbers(std::string_view name, size_t index) const {
  const std::optional<Dims> found = argument(name, index);
  return found ? toNumbers(*found) : std::nullopt;
}

Ints reserveSizes(EvalContext& context, const std::optional<Dims>& sizes) {
  std::optional<Ints> dims = sizes ? toNumbers(*sizes) : std::nullopt;
  if (!dims || dims->size() > kMaxRank || !checkedCount(*dims)) decline("the operands give no valid result sizes");
  context.reserve(*dims);
  return std::move(*dims);
}

size_t requireAxis(const Node& node, int64_t fallback, size_t rank) {
  const int64_t written = node.intAttribute("axis", fallback);
  const std::optional<size_t> axis = checkedAxis(written, rank);
  if (!axis) decline("axis ", written, " is out of range for rank ", rank);
  return *axis;
}

std::optional<std::vector<size_t>> distinctAxes(std::span<const int64_t> axes, size_t rank) {
  std::vector<size_t> result;
  std::vector<bool> seen(rank);
  for (const int64_t written : axes) {
    const std::optional<size_t> axis = checkedAxis(written, rank);
    if (!axis || seen[*axis]) return std::nullopt;
    seen[*axis] = true;
    result.push_back(*axis);
  }
  return result;
}

bool dividesInto(int64_t size, const Dims& lengths) {
  return std::ranges::all_of(lengths, [](Dim length) { return provablyAtMost(0, length); }) &&
         std::accumulate(lengths.begin(), lengths.end(), Dim(0)) == Dim(size);
}

void moveContents(InferContext& context, DataOperands data) {
  const Node& node = context.node();
  const auto isData = [data](size_t index) { return ((data >> std::min<size_t>(index, 7)) & 1) != 0; };
  if (!std::ranges::all_of(node.inputs(), [](const Value* input) { return !input || input->contents; })) return;
  const bool resultsAreSmall = std::ranges::all_of(node.outputs(), [](const Value* result) {
    return result && staticCount(*result).value_or(kMaxContents + 1) <= kMaxContents;
  });
  if (!resultsAreSmall) return;
  TaggedEvaluation evaluation(context);
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    if (!evaluation.addOperand(node.input(index), isData(index))) return;
  }
  try {
    node.op().definition->evaluate(evaluation);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): what a kernel declines stays unknown
  }
}

}  // namespace netlathe::onnx
