#include "passes/quantize/samples.h"

#include <utility>

#include "kernels/cast.h"
#include "kernels/float_loops.h"
#include "runtime/sample_inputs.h"

namespace netlathe::quantize {
namespace {

Feed readFeed(const Model& model, const Source& file) {
  const std::vector<Datum> sample = readSampleInputs(model, file);
  Feed feed;
  for (size_t index = 0; index < sample.size(); ++index) {
    if (sample[index].array) feed.emplace(model.mainGraph()->inputs()[index]->name, *sample[index].array);
  }
  return feed;
}

bool isFinite(const Array& floats) {
  constexpr uint64_t kInfinityBits = 0x7F800000;
  return largestMagnitudeBits(floats.bytes(), 32, UINT64_MAX) < kInfinityBits;
}

}  // namespace

Steps runSample(const Model& model, LoadedModel& loaded, const Source& file, RunResult& result) {
  Run run = loaded.run(readFeed(model, file));
  while (!run.isDone()) co_yield 0;
  try {
    result = run.take();
  } catch (const Error& error) {
    fail(printable(file.name()), ": the sample cannot be run: ", error.what());
  }
}

Steps watchSamples(const Model& model, const QuantizeSettings& settings, std::vector<Watch> watches) {
  if (watches.empty()) co_return;
  LoadOptions options;
  for (const Watch& watch : watches) options.results.push_back(watch.value);
  LoadedModel loaded(*settings.runtimes, model, options);
  const auto total = static_cast<double>(settings.samples.size() * watches.size());
  double done = 0;
  for (const SourceRef& file : settings.samples) {
    RunResult result;
    for (Steps run = runSample(model, loaded, *file, result); run.step();) co_yield done / total;
    for (size_t index = 0; index < watches.size(); ++index) {
      Array array = std::move(result.outputs[index].at(0));
      if (array.type() != ElementType::Float32) array = castArray(array, ElementType::Float32);
      if (!isFinite(array)) {
        fail(printable(file->name()), ": with this sample, ", quote(watches[index].value->name), " is not finite");
      }
      if (array.count() > 0) watches[index].see(array);
      co_yield ++done / total;
    }
  }
}

}  // namespace netlathe::quantize
