#include "verify/feeds.h"

#include <cmath>
#include <random>

#include "base/error.h"
#include "base/text.h"
#include "io/path.h"
#include "runtime/sample_inputs.h"

namespace netlathe {

Array withFloatType(const Array& array, ElementType type) {
  const bool converts = array.type() != type && isFloat(array.type()) && isFloat(type);
  return converts ? Array::fromDoubles(type, array.dims(), array.toDoubles()) : array;
}

Feed feedFor(const RunnableModel& side, const Feed& feed) {
  Feed taken;
  for (const Value* input : side.graph().inputs()) {
    const auto found = feed.find(input->name);
    if (found == feed.end()) continue;
    const bool isDeclared = input->declaration && input->declaration->type;
    taken[input->name] = isDeclared ? withFloatType(found->second, input->declaration->type->element) : found->second;
  }
  return taken;
}

std::string feedText(const Feed& feed) {
  constexpr size_t kMostNamed = 4;
  Strings parts;
  for (const auto& [name, array] : feed) {
    const bool isFlag = array.count() == 1 && (isInteger(array.type()) || array.type() == ElementType::Bool);
    std::string part = cat(name, ": ", Type::tensor(array.type(), toDims(array.dims())).toString());
    if (isFlag && array.rank() < 2) part += cat(" = ", array.toInts()[0]);
    parts.push_back(std::move(part));
  }
  if (parts.size() > kMostNamed) {
    parts.resize(kMostNamed);
    parts.back() = cat("and ", feed.size() - kMostNamed + 1, " more");
  }
  return parts.empty() ? "no inputs" : join(parts);
}

Feed withBitChanged(Feed feed, unsigned bit, uint32_t seed) {
  std::mt19937 random(seed);
  for (auto& [name, array] : feed) {
    if (!isFloat(array.type()) || array.itemSize() < 2) continue;
    const std::vector<double> numbers = array.toDoubles();
    const unsigned mask = array.itemSize() > 2 ? 1U << bit : 1U;
    for (size_t index = 0; index < numbers.size(); ++index) {
      // Whole numbers may be flags or codes.
      const bool isFraction = std::isfinite(numbers[index]) && numbers[index] != std::floor(numbers[index]);
      if (isFraction && random() % 2 == 0) array.bytes()[index * array.itemSize()] ^= mask;
    }
  }
  return feed;
}

std::vector<Sample> readSamples(const RunnableModel& original, const RunnableModel& changed,
                                const std::vector<SourceRef>& files, std::map<const Source*, std::string>& misfits) {
  std::vector<Sample> samples;
  for (const SourceRef& file : files) {
    for (const RunnableModel* side : {&original, &changed}) {
      try {
        const auto data = readSampleInputs(side->graph(), side->formerInputNames, *file);
        Sample& sample = samples.emplace_back(Sample{.name = printable(fileName(file->name()))});
        for (size_t index = 0; index < data.size(); ++index) {
          if (data[index].array) sample.feed[side->graph().inputs()[index]->name] = *data[index].array;
        }
        misfits[file.get()].clear();
        break;
      } catch (const Error& error) {
        misfits.try_emplace(file.get(), error.what());
      }
    }
  }
  return samples;
}

}  // namespace netlathe
