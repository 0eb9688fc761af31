#include "edit/edit_references.h"

#include <algorithm>

#include "base/error.h"

namespace netlathe {
namespace {

size_t referredPlace(const Json& id, size_t count, std::string_view kind) {
  if (!id.is_number_unsigned()) failUsage(dumpJson(id), " does not refer to a ", kind);
  if (id.get<uint64_t>() >= count) fail("the model has no ", kind, ' ', dumpJson(id));
  return id.get<size_t>();
}

template <typename Item>
std::vector<Item*> stillNamed(const std::unordered_map<std::string, std::vector<Item*>>& index,
                              const std::string& name) {
  const auto found = index.find(name);
  if (name.empty() || found == index.end()) return {};
  std::vector<Item*> items = found->second;
  std::erase_if(items, [&](const Item* item) { return !item->isAlive() || item->name != name; });
  return items;
}

}  // namespace

References::References(const Model& model) : ids_(model), main_(model.mainGraph()) {
  for (Node* node : ids_.nodes()) nodes_[node->name].push_back(node);
  for (Value* value : ids_.values()) values_[value->name].push_back(value);
}

Values References::valuesNamed(const std::string& name) const { return stillNamed(values_, name); }
Nodes References::nodesNamed(const std::string& name) const { return stillNamed(nodes_, name); }

Graph* References::graph(const Json& id) const {
  Graph* found = ids_.graphs()[referredPlace(id, ids_.graphs().size(), "graph")];
  if (found->owner() && !found->owner()->isAlive()) fail("the graph ", dumpJson(id), " has been removed");
  return found;
}

Node* References::node(const Json& reference) const {
  if (!reference.is_string()) {
    Node* found = ids_.nodes()[referredPlace(reference, ids_.nodes().size(), "node")];
    if (!found->isAlive()) fail(found->describe(), " has been removed");
    return found;
  }
  const auto name = reference.get<std::string>();
  const Nodes named = nodesNamed(name);
  if (named.size() > 1) fail("several nodes are called ", quote(name), ": give the id of one");
  if (!named.empty()) return named[0];
  const Value* result = valueIfAny(reference);
  if (!result || !result->producer()) fail("the model has no node ", quote(name));
  return result->producer();
}

Value* References::valueIfAny(const Json& reference, const Graph* scope) const {
  if (!reference.is_string()) {
    Value* found = ids_.values()[referredPlace(reference, ids_.values().size(), "value")];
    if (!found->isAlive()) fail("the value ", quote(found->name), " has been removed");
    return found;
  }
  const auto name = reference.get<std::string>();
  const Values named = valuesNamed(name);
  for (const Graph* graph = scope ? scope : main_; graph; graph = graph->parent()) {
    const auto found = std::ranges::find(named, graph, &Value::graph);
    if (found != named.end()) return *found;
  }
  if (scope || named.empty()) return nullptr;
  if (named.size() > 1) fail("several values are called ", quote(name), ": give the id of one");
  return named[0];
}

Value* References::value(const Json& reference, const Graph* scope) const {
  Value* found = valueIfAny(reference, scope);
  if (!found) fail("the graph has no value ", quote(reference.get<std::string>()));
  return found;
}

void References::name(Node* node, const std::string& name) {
  if (node->name == name) return;
  for (const Node* other : nodesNamed(name)) {
    if (other->graph() == node->graph()) fail("there is already a node ", quote(name));
  }
  node->name = name;
  if (std::ranges::count(nodes_[name], node) == 0) nodes_[name].push_back(node);
}

void References::name(Value* value, const std::string& name) {
  if (name.empty()) fail("a value needs a name");
  for (const Value* other : valuesNamed(name)) {
    const bool clashes = other->graph()->isWithin(value->graph()) || value->graph()->isWithin(other->graph());
    if (other != value && clashes) fail("there is already a value ", quote(name));
  }
  value->name = name;
  if (std::ranges::count(values_[name], value) == 0) values_[name].push_back(value);
}

}  // namespace netlathe
