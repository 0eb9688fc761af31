#include "inspect/interface_changes.h"

#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "analysis/labels.h"
#include "base/text.h"

namespace netlathe {
namespace {

/// Names, each with what is said of it.
using NamedTexts = std::vector<std::pair<std::string, std::string>>;

void compareNamedTexts(const std::string& type, const NamedTexts& before, const NamedTexts& after, bool isOrdered,
                       Changes& changes) {
  std::unordered_map<std::string_view, std::vector<size_t>> placesAfter;
  for (size_t place = after.size(); place-- > 0;) placesAfter[after[place].first].push_back(place);
  std::vector<bool> isPaired(after.size());
  size_t previous = 0;
  for (const auto& [name, text] : before) {
    std::vector<size_t>& places = placesAfter[name];
    if (places.empty()) {
      changes.push_back({ChangeKind::Removed, name, type, text});
      continue;
    }
    const size_t place = places.back();
    places.pop_back();
    isPaired[place] = true;
    const std::string& now = after[place].second;
    if (text != now) changes.push_back({ChangeKind::Changed, name, type, cat(text, " -> ", now)});
    if (isOrdered && place < previous) changes.push_back({ChangeKind::Changed, name, type, "comes earlier"});
    previous = place;
  }
  for (size_t place = 0; place < after.size(); ++place) {
    if (!isPaired[place]) changes.push_back({ChangeKind::Added, after[place].first, type, after[place].second});
  }
}

NamedTexts inputTexts(const Model& model) {
  NamedTexts texts;
  for (const Value* input : model.mainGraph()->inputs()) {
    texts.emplace_back(input->name, cat(typeLabel(input->declaration.get()), input->tensor ? " with a default" : ""));
  }
  return texts;
}

NamedTexts outputTexts(const Model& model) {
  const Graph& graph = *model.mainGraph();
  NamedTexts texts;
  for (size_t index = 0; index < graph.outputs().size(); ++index) {
    const Value* output = graph.outputs()[index];
    texts.emplace_back(output ? output->name : "", typeLabel(&graph.outputDeclarations[index]));
  }
  return texts;
}

NamedTexts formatTexts(const Model& model) {
  return {{"dialect", std::string(model.dialect().name())}, {"IR version", cat(model.header.irVersion)}};
}

NamedTexts opsetTexts(const Model& model) {
  NamedTexts texts;
  for (const Opset& opset : model.header.opsets) {
    texts.emplace_back(opset.domain.empty() ? "ai.onnx" : opset.domain, cat(opset.version));
  }
  return texts;
}

NamedTexts metadataTexts(const Model& model) {
  NamedTexts texts;
  for (const MetadataEntry& entry : model.header.metadata) texts.emplace_back(entry.key, entry.value);
  return texts;
}

}  // namespace

Changes interfaceChanges(const Model& before, const Model& after) {
  Changes changes;
  compareNamedTexts("input", inputTexts(before), inputTexts(after), true, changes);
  compareNamedTexts("output", outputTexts(before), outputTexts(after), true, changes);
  compareNamedTexts("format", formatTexts(before), formatTexts(after), false, changes);
  compareNamedTexts("opset", opsetTexts(before), opsetTexts(after), false, changes);
  compareNamedTexts("metadata", metadataTexts(before), metadataTexts(after), false, changes);
  return changes;
}

}  // namespace netlathe
