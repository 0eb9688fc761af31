#include "report/ports.h"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/labels.h"

namespace netlathe {

std::vector<Port> portsOf(const Model& model) {
  const Graph& graph = *model.mainGraph();
  std::vector<Port> ports;
  for (const Value* input : graph.inputs()) {
    if (!input->tensor) ports.push_back({false, input->name, typeLabel(input->declaration.get())});
  }
  for (size_t index = 0; index < graph.outputs().size(); ++index) {
    const Value* output = graph.outputs()[index];
    if (output) ports.push_back({true, output->name, typeLabel(&graph.outputDeclarations[index])});
  }
  return ports;
}

std::vector<Port> comparePorts(std::vector<Port> before, const Model& after) {
  std::map<std::pair<bool, std::string>, size_t> places;
  for (size_t place = 0; place < before.size(); ++place)
    places.try_emplace({before[place].isOutput, before[place].name}, place);
  for (Port& port : portsOf(after)) {
    const auto [found, isNew] = places.try_emplace({port.isOutput, port.name}, before.size());
    if (isNew) before.push_back({port.isOutput, port.name});
    before[found->second].after = std::move(port.before);
  }
  std::ranges::stable_partition(before, [](const Port& port) { return !port.isOutput; });
  return before;
}

}  // namespace netlathe
