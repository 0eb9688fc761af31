#include "passes/adapt/ports.h"

#include <algorithm>
#include <cctype>

#include "analysis/inference.h"
#include "base/error.h"
#include "ir/names.h"
#include "ir/traversal.h"
#include "passes/adapt/workbench.h"
#include "passes/interface.h"

namespace netlathe {
namespace {

using adapt::Workbench;

constexpr int64_t kTfliteInt64 = 4;

/// The output keeps its name and its place, and `extend` gives what it now holds.
void extendOutput(Model& model, const std::string& name,
                  const std::function<Value*(Workbench&, Value*, DeclaredType&)>& extend) {
  inferModel(model);
  Graph* graph = model.mainGraph();
  Value* old = findOutput(model, name);
  if (old->kind() == ValueKind::Input) fail("the output ", quote(old->name), " is also an input, so it cannot change");
  if (old->type.quantization) fail("the output ", quote(old->name), " is quantized, so it cannot change");
  const auto position = static_cast<size_t>(std::ranges::find(graph->outputs(), old) - graph->outputs().begin());
  const Declaration before = graph->outputDeclarations[position];
  DeclaredType declared = before.type.value_or(declare(old->type));
  if (declared.kind != TypeKind::Tensor) fail("the output ", quote(old->name), " is not a tensor");
  if (old->shape() && (!declared.shape || declared.shape->size() != old->rank()))
    declared.shape = declare(old->type).shape;

  Workbench bench(model, graph);
  Value* fresh = extend(bench, old, declared);
  if (fresh == old) return;
  bench.commit();
  adapt::inheritIdentity(model, *fresh, *old);
  adapt::inheritIdentity(model, *old, Value());
  old->name = cat(fresh->name, "_inner");
  if (bench.isOnnx()) graph->valueDeclarations.emplace_back(old->name, before);
  declared.element = fresh->element();
  for (size_t index = 0; index < graph->outputs().size(); ++index) {
    if (graph->outputs()[index] != old) continue;
    model.setInput(graph->returnNode(), index, fresh);
    graph->outputDeclarations[index].type = declared;
  }
}

Value* onnxFunction(Workbench& bench, Value* x, std::string_view function, int64_t lastAxis) {
  if (function == "softmax") return bench.add("Softmax", {x}, {{"axis", lastAxis}});
  if (function == "sigmoid") return bench.add("Sigmoid", {x});
  if (function == "argmax") return bench.add("ArgMax", {x}, {{"axis", lastAxis}, {"keepdims", int64_t{0}}});
  return bench.add("LpNormalization", {x}, {{"axis", lastAxis}, {"p", int64_t{2}}});
}

Value* tfliteFunction(Workbench& bench, Value* x, std::string_view function, int64_t lastAxis) {
  if (function == "softmax") return bench.add("SOFTMAX", {x}, {{"beta", 1.0F}});
  if (function == "sigmoid") return bench.add("LOGISTIC", {x});
  if (function == "l2norm") return bench.add("L2_NORMALIZATION", {x});
  return bench.add("ARG_MAX", {x, bench.indices({lastAxis})}, {{"output_type", kTfliteInt64}}, ElementType::Int64);
}

}  // namespace

std::optional<ElementType> parseTypeName(std::string_view word) {
  std::string name(word);
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  static constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
      {"float", "f32"}, {"double", "f64"}, {"half", "f16"}, {"float", "f"},
      {"fp", "f"},      {"bfloat", "bf"},  {"uint", "u"},   {"int", "i"}};
  for (const auto& [spelled, own] : kSpellings) {
    const bool isWhole = std::isdigit(static_cast<unsigned char>(own.back())) != 0;
    if (isWhole ? name != spelled : !name.starts_with(spelled)) continue;
    name.replace(0, spelled.size(), own);
    break;
  }
  const std::optional<ElementType> type = parseElementType(name);
  return type == ElementType::Undefined ? std::nullopt : type;
}

void setOutputType(Model& model, const std::string& output, ElementType element) {
  extendOutput(model, output, [element](Workbench& bench, Value* x, DeclaredType&) { return bench.cast(x, element); });
}

void appendToOutput(Model& model, const std::string& output, std::string_view function) {
  static const Strings kFunctions{"softmax", "sigmoid", "argmax", "l2norm"};
  if (std::ranges::count(kFunctions, function) == 0) {
    failUsage("--append takes one of ", join(kFunctions), ", not ", quote(function));
  }
  extendOutput(model, output, [&](Workbench& bench, Value* x, DeclaredType& declared) {
    const bool isNumeric = isFloat(declared.element) || (function == "argmax" && isInteger(declared.element));
    const bool lacksAxis = function != "sigmoid" && declared.shape && declared.shape->empty();
    if (!isNumeric || lacksAxis)
      fail("the output ", quote(x->name), " is ", x->type.toString(), ", which has no ", function);
    // Older opsets do not count from the end.
    const bool countsFromEnd = !declared.shape || (bench.isOnnx() && model.opsetVersion() >= 11);
    const int64_t lastAxis = countsFromEnd ? -1 : std::ssize(*declared.shape) - 1;
    if (function == "argmax" && declared.shape) declared.shape->pop_back();
    return (bench.isOnnx() ? onnxFunction : tfliteFunction)(bench, x, function, lastAxis);
  });
}

void renamePorts(Model& model, const NamePairs& names) {
  Graph* graph = model.mainGraph();
  Values ports(graph->inputs().begin(), graph->inputs().end());
  ports.insert(ports.end(), graph->outputs().begin(), graph->outputs().end());
  Strings known;
  for (const Value* port : ports) known.push_back(port->name);
  Values renamed;
  for (const auto& [from, to] : names) {
    const auto found = std::ranges::find(known, from);
    if (found == known.end()) fail("the model has no input or output ", quote(from), suggestion(from, known));
    if (to.empty()) failUsage("--rename: the new name of ", quote(from), " is empty");
    Value* port = ports[static_cast<size_t>(found - known.begin())];
    if (std::ranges::count(renamed, port) > 0) failUsage("--rename: ", quote(from), " is renamed twice");
    renamed.emplace_back(port)->name = to;
  }
  for (const Value* port : renamed) {
    if (std::ranges::any_of(ports, [port](const Value* other) { return other != port && other->name == port->name; })) {
      fail("two inputs or outputs would be named ", quote(port->name));
    }
    for (Graph* each : graphsWithin(graph)) {
      std::erase_if(each->valueDeclarations, [port](const auto& entry) { return entry.first == port->name; });
    }
  }
  assignNames(model);
}

void setMetadata(Model& model, const std::string& key, const std::string& value) {
  if (key.empty()) failUsage("--metadata: the key is empty");
  std::vector<MetadataEntry>& entries = model.header.metadata;
  const auto position = std::ranges::find(entries, key, &MetadataEntry::key) - entries.begin();
  std::erase_if(entries, [&key](const MetadataEntry& entry) { return entry.key == key; });
  if (!value.empty()) entries.insert(entries.begin() + position, {key, value});
}

}  // namespace netlathe
