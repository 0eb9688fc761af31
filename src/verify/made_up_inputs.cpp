#include "verify/made_up_inputs.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "verify/rows.h"

namespace netlathe {
namespace {

constexpr int64_t kMostMadeUpElements = int64_t{1} << 26;
constexpr double kWideScale = 8;

class ArrayMaker {
 public:
  ArrayMaker(const InputSpace& space, const InputPlan& plan, size_t place)
      : plan_(plan),
        input_(space.inputs[place]),
        dims_(space.dimsOf(input_, plan)),
        width_(dims_.empty() ? 1 : dims_.back()),
        past_(space.firstOf(plan, SizeRole::Past)),
        isDecoder_(space.has(SizeRole::Past)),
        isMask_(mentionsAny(input_.value->name, "mask") && !dims_.empty()),
        isPosition_(isInteger(input_.type) && mentionsAny(input_.value->name, "position") && !dims_.empty()),
        random_(static_cast<uint32_t>((plan.seed * space.inputs.size()) + place)) {
    if (const auto found = plan.levels.find(place); found != plan.levels.end()) level_ = found->second;
  }

  Array make() {
    if (input_.type == ElementType::String) {
      Array words(input_.type, dims_);
      for (std::string& word : words.strings()) word = static_cast<char>('a' + (random_() % 4));
      return words;
    }
    std::vector<double> numbers(static_cast<size_t>(checkedCount(dims_).value_or(0)));
    for (size_t index = 0; index < numbers.size(); ++index) numbers[index] = element(static_cast<int64_t>(index));
    return Array::fromDoubles(input_.type, dims_, numbers);
  }

 private:
  /// The standard distributions differ between libraries, but the generator does not.
  double unit() { return std::ldexp(random_(), -32); }
  double bell() {
    double sum = 0;
    for (int term = 0; term < 3; ++term) sum += (2 * unit()) - 1;
    return sum;
  }
  double below(int64_t limit) { return static_cast<double>(static_cast<int64_t>(random_()) % limit); }

  double element(int64_t index) {
    if (level_) return level_->middle + (level_->spread * bell());
    // A mask of floats may also be added, or be a picture.
    if (isMask_ && !(isFloat(input_.type) && plan_.style != ValueStyle::Bell)) return maskElement(index);
    if (isFloat(input_.type)) return real(index);
    if (isPosition_) return static_cast<double>(past_ + (index % width_));
    if (input_.type == ElementType::Bool) return below(2);
    if (input_.indexLimit) return below(*input_.indexLimit);
    if (elementBits(input_.type) == 8 || (input_.value->type.quantization && elementBits(input_.type) == 16)) {
      const auto [least, most] = integerRange(input_.type);
      return static_cast<double>(least) + below(most - least + 1);
    }
    if (plan_.style == ValueStyle::Wide && isSigned(input_.type)) return below(19) - 9;
    return below(plan_.style == ValueStyle::Bell ? 2 : plan_.style == ValueStyle::Unit ? 10 : 256);
  }

  /// Rows are in turn whole, padded at their end, and padded at their start. A decoder pads only there.
  double maskElement(int64_t index) const {
    const int64_t rowSize = dims_.size() > 1 ? checkedCount(dims_).value_or(1) / dims_[0] : width_;
    const int64_t kind = ((index / rowSize) + plan_.padding) % 3;
    const int64_t position = index % width_;
    const bool isPadding = kind == 1 && !isDecoder_ ? position + 1 == width_ : position < kind;
    return isPadding && width_ > 3 ? 0 : 1;
  }

  double real(int64_t index) {
    constexpr int64_t kPatch = 16;
    switch (plan_.style) {
      case ValueStyle::Bell:
        // A single number is mostly a ratio or a scale.
        return input_.isOneElement() ? 0.25 + (0.75 * unit()) : bell();
      case ValueStyle::Unit:
        return unit();
      case ValueStyle::Wide:
        return kWideScale * bell();
      case ValueStyle::Pixels:
        return 255 * unit();
      case ValueStyle::Patches:
        break;
    }
    // Blocks with edges, in which a detector finds more than in noise.
    const auto block = static_cast<uint32_t>((index / width_ / kPatch * 131) + (index % width_ / kPatch) + plan_.seed);
    return (((block * 2654435761U) >> 30U) == 0 ? -1 : 1) * (0.8 + (0.2 * unit()));
  }

  const InputPlan& plan_;
  const InputSlot& input_;
  Ints dims_;
  int64_t width_;
  int64_t past_;
  bool isDecoder_;
  bool isMask_;
  bool isPosition_;
  std::optional<Level> level_;
  std::mt19937 random_;
};

}  // namespace

bool isTooLargeToMakeUp(const InputSpace& space, const InputPlan& plan) {
  return !plan.sample && std::ranges::any_of(space.inputs, [&](const InputSlot& input) {
    return checkedCount(space.dimsOf(input, plan)).value_or(INT64_MAX) > kMostMadeUpElements;
  });
}

Feed makeUpInputs(const InputSpace& space, const InputPlan& plan) {
  Feed feed = plan.sample ? *plan.sample : Feed();
  for (size_t place = 0; place < space.inputs.size(); ++place) {
    const std::string& name = space.inputs[place].value->name;
    if (!feed.contains(name) || plan.levels.contains(place)) feed[name] = ArrayMaker(space, plan, place).make();
    fillUpBatch(space, space.inputs[place], feed[name]);
  }
  return feed;
}

}  // namespace netlathe
