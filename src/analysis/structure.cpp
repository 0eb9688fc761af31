#include "analysis/structure.h"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace netlathe {
namespace {

constexpr uint32_t kNoGroup = std::numeric_limits<uint32_t>::max();

/// Each start that is in no group yet founds one, of all free nodes that it reaches along `edges`.
std::vector<Places> floodGroups(const Places& starts, std::initializer_list<const std::vector<Places>*> edges) {
  Places founders(starts.size(), kNoGroup);
  Places pending;
  for (const uint32_t start : starts) {
    const auto reach = [&](uint32_t place) {
      if (founders[place] != kNoGroup) return;
      founders[place] = start;
      pending.push_back(place);
    };
    for (reach(start); !pending.empty();) {
      const uint32_t place = pending.back();
      pending.pop_back();
      for (const std::vector<Places>* lists : edges) std::ranges::for_each((*lists)[place], reach);
    }
  }
  std::vector<Places> groups;
  Places groupOfFounder(starts.size(), kNoGroup);
  for (uint32_t place = 0; place < founders.size(); ++place) {
    uint32_t& group = groupOfFounder[founders[place]];
    if (group == kNoGroup) {
      group = static_cast<uint32_t>(groups.size());
      groups.emplace_back();
    }
    groups[group].push_back(place);
  }
  return groups;
}

/// The reverse of the order in which a depth-first search finishes with the nodes.
Places lastFinishedFirst(const Adjacency& adjacency) {
  Places finished;
  std::vector<bool> seen(adjacency.nodes.size());
  std::vector<std::pair<uint32_t, size_t>> path;
  const auto enter = [&](uint32_t place) {
    if (!seen[place]) path.emplace_back(place, 0);
    seen[place] = true;
  };
  for (uint32_t root = 0; root < adjacency.nodes.size(); ++root) {
    for (enter(root); !path.empty();) {
      auto& [place, next] = path.back();
      if (next < adjacency.successors[place].size()) {
        enter(adjacency.successors[place][next++]);
      } else {
        finished.push_back(place);
        path.pop_back();
      }
    }
  }
  std::ranges::reverse(finished);
  return finished;
}

}  // namespace

std::vector<Nodes> findCycles(const Adjacency& adjacency) {
  std::vector<Nodes> cycles;
  // Kosaraju's algorithm for strongly connected components.
  for (const Places& group : floodGroups(lastFinishedFirst(adjacency), {&adjacency.predecessors})) {
    const bool feedsItself = std::ranges::binary_search(adjacency.successors[group[0]], group[0]);
    if (group.size() > 1 || feedsItself) cycles.push_back(adjacency.nodesAt(group));
  }
  return cycles;
}

std::vector<Nodes> findComponents(const Adjacency& adjacency) {
  Places all(adjacency.nodes.size());
  for (uint32_t place = 0; place < all.size(); ++place) all[place] = place;
  std::vector<Nodes> components;
  for (const Places& group : floodGroups(all, {&adjacency.predecessors, &adjacency.successors})) {
    components.push_back(adjacency.nodesAt(group));
  }
  return components;
}

Nodes findIsolatedNodes(const Adjacency& adjacency) {
  const auto isOutput = [](const Value* result) { return result && result->isOutput(); };
  Nodes isolated;
  for (size_t place = 0; place < adjacency.nodes.size(); ++place) {
    Node* node = adjacency.nodes[place];
    const bool isAlone = adjacency.predecessors[place].empty() && adjacency.successors[place].empty();
    if (isAlone && std::ranges::none_of(node->outputs(), isOutput)) isolated.push_back(node);
  }
  return isolated;
}

std::vector<TypeConflict> findTypeConflicts(const Graph& graph) {
  // Bounds the work for a file that declares one name over and over.
  constexpr size_t kMostClaims = 8;
  struct Claims {
    std::vector<DeclaredType> types;
    bool isReported = false;
  };
  std::unordered_map<std::string_view, Claims> byName;
  std::vector<TypeConflict> conflicts;
  const auto claim = [&](const std::string& name, const std::optional<DeclaredType>& type) {
    if (!type) return;
    Claims& claims = byName[name];
    for (const DeclaredType& earlier : claims.types) {
      if (claims.isReported || earlier == *type) return;
      claims.isReported = contradict(typeOf(earlier), typeOf(*type));
      if (claims.isReported) conflicts.push_back({name, earlier, *type});
    }
    if (claims.types.size() < kMostClaims) claims.types.push_back(*type);
  };
  for (const Value* input : graph.inputs()) {
    if (input->declaration) claim(input->name, input->declaration->type);
  }
  for (const Value* initializer : graph.initializers()) {
    const Tensor& tensor = *initializer->tensor;
    if (initializer->name.empty() || tensor.sparse) continue;
    claim(initializer->name, declare(Type::tensor(tensor.type, toDims(tensor.dims))));
  }
  for (const auto& [name, declaration] : graph.valueDeclarations) claim(name, declaration.type);
  for (size_t index = 0; index < std::min(graph.outputs().size(), graph.outputDeclarations.size()); ++index) {
    if (const Value* output = graph.outputs()[index]) claim(output->name, graph.outputDeclarations[index].type);
  }
  return conflicts;
}

}  // namespace netlathe
