#include "runtime/made_up_inputs.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>
#include <optional>
#include <random>
#include <string>

#include "base/error.h"

namespace netlathe {
namespace {

struct SizeChoice {
  int64_t batch;
  int64_t length;
  int64_t side;
};

constexpr std::array<SizeChoice, kInputAttempts> kSizeChoices{
    {{1, 5, 64}, {2, 12, 96}, {1, 64, 224}, {2, 512, 256}, {1, 1024, 32}, {1, 1, 1}}};
constexpr int64_t kMostMadeUpElements = int64_t{1} << 28;

bool mentions(std::string name, std::string_view word) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name.find(word) != std::string::npos;
}

const std::vector<DeclaredDim>* declaredSizes(const Value& input) {
  const bool hasShape = input.declaration && input.declaration->type && input.declaration->type->shape;
  return hasShape ? &*input.declaration->type->shape : nullptr;
}

/// Gives each name of a size one number.
class SizeChooser {
 public:
  SizeChooser(std::span<const Value* const> inputs, SizeChoice choice) : choice_(choice) {
    for (const Value* input : inputs) {
      const auto* sizes = declaredSizes(*input);
      for (size_t axis = 0; sizes && axis < sizes->size(); ++axis) {
        hasCache_ = hasCache_ || mentions((*sizes)[axis].name.value_or(""), "past");
      }
    }
  }

  Ints sizesOf(const Value& input) {
    const auto* sizes = declaredSizes(input);
    if (!sizes)
      fail("the input ", quote(input.name), " has no shape; give it one with --input-shape, or use --inputs-from");
    Ints dims;
    for (const DeclaredDim& size : *sizes) {
      const std::string name = size.name.value_or("");
      const int64_t chosen = choose(input, name, dims.size());
      if (size.number >= 0) {
        dims.push_back(*size.number);
      } else {
        dims.push_back(name.empty() || name == "?" ? chosen : named_.try_emplace(name, chosen).first->second);
      }
    }
    return dims;
  }

 private:
  int64_t choose(const Value& input, const std::string& name, size_t axis) const {
    const size_t rank = declaredSizes(input)->size();
    if (mentions(name, "batch") || (axis == 0 && rank > 1 && !mentions(name, "seq"))) return choice_.batch;
    const int64_t cached = choice_.length + 2;
    const bool isTotal = mentions(name, "total") || mentions(name, "+") || mentions(input.name, "mask");
    if (hasCache_ && isTotal) return cached + choice_.length;
    if (mentions(name, "past")) return cached;
    return rank >= 4 && !mentions(name, "seq") ? choice_.side : choice_.length;
  }

  SizeChoice choice_;
  bool hasCache_ = false;
  std::map<std::string, int64_t> named_;
};

/// The rows of the smallest table that the value indexes.
std::optional<int64_t> indexLimit(const Value& value, int stepsLeft = 3) {
  std::optional<int64_t> limit;
  for (const auto [node, index] : value.uses()) {
    std::optional<int64_t> rows;
    const bool gathers = (node->is("Gather") || node->is("GATHER")) && node->intAttribute("axis", 0) == 0;
    if (gathers ? index == 1 : node->is("EMBEDDING_LOOKUP") && index == 0) {
      const TensorRef& table = node->input(1 - index)->tensor;
      if (table && !table->dims.empty()) rows = table->dims[0];
    } else if (index == 0 && stepsLeft > 0 && node->output() &&
               (node->is("Cast") || node->is("CAST") || node->has(kReshapes))) {
      rows = indexLimit(*node->output(), stepsLeft - 1);
    }
    if (rows > 0) limit = std::min(*rows, limit.value_or(*rows));
  }
  return limit;
}

/// The standard distributions differ between libraries, but the generator does not.
double bellShaped(std::mt19937& random) {
  double sum = 0;
  for (int term = 0; term < 3; ++term) sum += std::ldexp(random(), -31) - 1;
  return sum;
}

Array makeUpArray(const Value& input, const Ints& dims, std::mt19937& random) {
  const ElementType type = input.declaration->type->element;
  const int64_t count = checkedCount(dims).value_or(INT64_MAX);
  if (count > kMostMadeUpElements) fail("the input ", quote(input.name), " is too large to make up; use --inputs-from");
  if (type == ElementType::String) {
    Array words(type, dims);
    for (std::string& word : words.strings()) word = static_cast<char>('a' + (random() % 4));
    return words;
  }
  const bool isMask = mentions(input.name, "mask");
  const bool isPosition = isInteger(type) && mentions(input.name, "position") && !dims.empty();
  const bool isPixel = elementBits(type) == 8 && type != ElementType::Bool;
  const int64_t limit = indexLimit(input).value_or(isPixel ? integerRange(type).max + 1 : 2);
  std::vector<double> numbers(static_cast<size_t>(count));
  for (int64_t index = 0; index < count; ++index) {
    double& number = numbers[static_cast<size_t>(index)];
    if (isMask) {
      // The last position is padding.
      number = index + 1 == count && !dims.empty() && dims.back() > 2 ? 0 : 1;
    } else if (input.type.quantization && isInteger(type) && elementBits(type) <= 16) {
      const auto [least, most] = integerRange(type);
      number = static_cast<double>(least + (static_cast<int64_t>(random()) % (most - least + 1)));
    } else if (isFloat(type)) {
      number = bellShaped(random);
    } else {
      number = static_cast<double>(isPosition ? index % dims.back() : static_cast<int64_t>(random()) % limit);
    }
  }
  return Array::fromDoubles(type, dims, numbers);
}

}  // namespace

Feed makeUpInputs(std::span<const Value* const> inputs, size_t attempt) {
  Feed feed;
  SizeChooser chooser(inputs, kSizeChoices[attempt]);
  std::mt19937 random(static_cast<uint32_t>(attempt));
  for (const Value* input : inputs) {
    if (feed.contains(input->name)) continue;
    if (!input->declaration || !input->declaration->type || input->declaration->type->kind != TypeKind::Tensor) {
      fail("the input ", quote(input->name), " is not a tensor");
    }
    feed[input->name] = makeUpArray(*input, chooser.sizesOf(*input), random);
  }
  return feed;
}

Feed withLastBitsChanged(Feed feed) {
  std::mt19937 random(feed.size());
  for (auto& [name, array] : feed) {
    if (!isFloat(array.type()) || array.itemSize() < 2) continue;
    const std::vector<double> numbers = array.toDoubles();
    for (size_t index = 0; index < numbers.size(); ++index) {
      // Whole numbers may be flags or codes.
      const bool isFraction = std::isfinite(numbers[index]) && numbers[index] != std::floor(numbers[index]);
      if (isFraction && random() % 2 == 0) array.bytes()[index * array.itemSize()] ^= 1U;
    }
  }
  return feed;
}

}  // namespace netlathe
