#include "verify/feeds.h"

#include "base/error.h"
#include "base/text.h"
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
    parts.push_back(cat(name, ": ", Type::tensor(array.type(), toDims(array.dims())).toString()));
  }
  if (parts.size() > kMostNamed) {
    parts.resize(kMostNamed);
    parts.back() = cat("and ", feed.size() - kMostNamed + 1, " more");
  }
  return parts.empty() ? "no inputs" : join(parts);
}

std::vector<Feed> readFeeds(const RunnableModel& entry, const Strings& paths, FileSystem& files,
                            std::map<std::string, std::string>& misfits) {
  std::vector<Feed> feeds;
  for (const std::string& path : paths) {
    try {
      const auto sample = readSampleInputs(entry.graph(), entry.storedInputNames(), *openFile(files, path));
      Feed& feed = feeds.emplace_back();
      for (size_t index = 0; index < sample.size(); ++index) {
        if (sample[index].array) feed[entry.graph().inputs()[index]->name] = *sample[index].array;
      }
      misfits[path].clear();
    } catch (const Error& error) {
      misfits.try_emplace(path, error.what());
    }
  }
  return feeds;
}

}  // namespace netlathe
