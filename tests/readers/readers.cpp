// What the fuzzer does with its bytes. Whatever is read is also used, as a command would use it.

#include "readers/readers.h"

#include <functional>
#include <stdexcept>

#include "analysis/summary.h"
#include "api/session.h"
#include "api/target.h"
#include "files/model_file.h"
#include "formats/text/text_form.h"
#include "inspect/difference.h"
#include "inspect/inspection.h"
#include "inspect/snapshot.h"
#include "ir/clone.h"
#include "ir/verifier.h"
#include "options/option_table.h"
#include "plan/buffer_table.h"
#include "report/html_report.h"
#include "runtime/sample_inputs.h"
#include "support/memory_folder.h"

namespace netlathe {
namespace {

constexpr const char* kFuzzedName = "fuzzed";
/// Work on larger weights finds nothing new, and the limits allow it to take seconds under the sanitizers.
constexpr uint64_t kMostFuzzedWeights = 1 << 18;
constexpr std::string_view kSubject = R"(graph(x: f32[n,3,?], "input:0": i64[1], flag: bool[]) {
  t = Transpose(x) @name(first) perm=[0,2,1]
  m = MatMul(t, f32[3,2] {1, 2, 3, 4, 5, 6})
  y = Relu(m)
  z = Where(flag, "input:0", [2])
  return y, z
})";

std::string textOf(const Bytes& input) { return {input.begin(), input.end()}; }

/// An Error here is netlathe's fault, not the input's.
void mustSucceed(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

void saveAndReload(const Model& model, std::string_view ending) {
  MemoryFolder folder;
  const std::string path = cat("saved", ending);
  saveModel(model, folder, path);
  mustSucceed([&] { verify(*loadModel(folder, path).model); });
}

Session sessionOf(std::unique_ptr<Model> model) {
  const std::string_view format = model->dialect().name();
  Session session({std::move(model), format, {memorySource(kFuzzedName, {})}});
  session.worksInPlace = true;
  return session;
}

void optimizeAndSave(const Model& original, std::string_view options) {
  Session session = sessionOf(cloneModel(original));
  session.optimize(parseOptions(options)).finish();
  toJson(session.report());
  const Model& model = session.model();
  mustSucceed([&] { verify(model); });
  saveAndReload(model, cat('.', model.dialect().name()));
}

void inspectEverything(Model& model) {
  describeGraph(model);
  planModel(model, "drawn.dot");
  toJson(diffModels(*cloneModel(model), *cloneModel(model)));
  toJson(inspectModel(model, {.show = {"pairs", "components", "adjacency", "constants"}, .steps = "dfs"}));
}

void convertToEveryFormat(const Model& model) {
  verify(model);
  for (const std::string_view ending : {".nlg", ".json", ".txt"}) saveAndReload(model, ending);
  saveAndReload(model, cat('.', model.dialect().name()));
}

/// One job for each input keeps the rate up. Most changes alter the size, so each model soon meets every job.
void useModel(Model& model, size_t size) {
  switch (size % 8) {
    case 0:
      return inspectEverything(model);
    case 1:
      return convertToEveryFormat(model);
    case 2:
      toJson(planMemoryOf(model, PlanOptions({.schedule = "memory"})));
      return;
    case 3:
      return optimizeAndSave(model, R"({"fp16": true, "target": "cpu"})");
    case 4:
      return optimizeAndSave(model, cat(R"({"opset": )", 11 + (size / 8 % 14), '}'));
    default:
      return optimizeAndSave(model, "{}");
  }
}

/// The content picks the format, so a fuzzer that strays into another one is sent back.
void readModelAs(std::string_view format, const Bytes& input) {
  MemoryFolder folder;
  folder.files[kFuzzedName] = input;
  folder.files["model.onnx.data"] = Bytes(4096, 1);
  const ModelFile file = loadModel(folder, kFuzzedName);
  if (file.format == format && summarize(*file.model).weightBytes <= kMostFuzzedWeights) {
    useModel(*file.model, input.size());
  }
}

void readArrays(const Bytes& input) {
  static const std::unique_ptr<Model> kModel = parseText("graph(x) { return x }");
  readSampleInputs(*kModel, *memorySource(kFuzzedName, input));
}

void readTable(const Bytes& input) {
  const SourceRef source = memorySource(kFuzzedName, input);
  BufferTable::isTable(*source);
  const BufferTable table(*source);
  const PlanReport plan = table.plan(PlanOptions({.alignment = 4, .timeLimit = 0.01}));
  table.withOffsets(plan);
  toHtml(plan, kFuzzedName);
}

void readProfile(const Bytes& input) {
  const auto open = [&input](const std::string& path) { return memorySource(path, input); };
  Session session = sessionOf(parseText(kSubject));
  toJson(fitToTarget(session, {.target = "profile.json"}, {.held = open}));
}

/// A JSON object as the package takes it, or a flag and its value on each line.
void readOptions(const Bytes& input) {
  const std::string text = textOf(input);
  const std::string_view command = text.size() % 4 == 0 ? "plan" : text.size() % 4 == 1 ? "inspect" : "optimize";
  const bool isJson = text.starts_with('{');
  Options options = isJson ? parseOptions(text, command) : Options();
  for (const std::string& line : isJson ? Strings() : splitAt(text, "\n")) {
    const std::string flag = line.substr(0, line.find(' '));
    for (const OptionSpec* spec : optionsOf()) {
      if (spec->flagName() == flag) spec->read(options, line.substr(std::min(line.size(), flag.size() + 1)));
    }
  }
  Session session = sessionOf(parseText(kSubject));
  if (command == "plan") session.planMemory(options);
  if (command == "inspect") session.inspect(options);
  if (command == "optimize") session.optimize(options).finish();
}

constexpr FuzzedReader kFuzzedReaders[] = {
    {"onnx", [](const Bytes& input) { readModelAs("onnx", input); }},
    {"tflite", [](const Bytes& input) { readModelAs("tflite", input); }},
    {"nlg", [](const Bytes& input) { readModelAs("nlg", input); }},
    {"json", [](const Bytes& input) { readModelAs("json", input); }},
    {"text", [](const Bytes& input) { readModelAs("text", input); }},
    {"numpy", readArrays},
    {"csv", readTable},
    {"profile", readProfile},
    {"options", readOptions},
};

}  // namespace

std::span<const FuzzedReader> fuzzedReaders() { return kFuzzedReaders; }

}  // namespace netlathe
