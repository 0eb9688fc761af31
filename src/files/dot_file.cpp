#include "files/dot_file.h"

#include <cstddef>
#include <memory>
#include <string_view>

#include "analysis/inference.h"
#include "analysis/labels.h"
#include "analysis/summary.h"
#include "base/text.h"
#include "ir/clone.h"
#include "ir/verifier.h"
#include "passes/finish.h"

namespace netlathe {
namespace {

/// Graphviz also reads HTML entities in a label.
std::string dotLabel(const Strings& lines) {
  Strings escaped;
  for (const std::string& line : lines) {
    std::string& text = escaped.emplace_back();
    for (const char c : printable(line)) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
      if (c == '&') text += "amp;";
    }
  }
  return cat("label=\"", join(escaped, "\\n"), '"');
}

class DotWriter {
 public:
  std::string write(const Model& model) {
    text_ = "digraph model {\nnode [shape=box, style=rounded];\n";
    writeGraph(*model.mainGraph());
    for (const Function* function : model.functions()) writeCluster(*function->body, cat("function ", function->name));
    // An edge inside a cluster would pull both of its ends into that cluster.
    return cat(text_, edges_, "}\n");
  }

 private:
  /// Recurses over nesting alone, which the readers bound.
  void writeGraph(const Graph& graph) {
    for (const Value* input : graph.inputs()) {
      text_ += cat('v', input->number(), " [shape=ellipse, ", dotLabel({input->name}), "];\n");
    }
    for (const Node* node : graph.nodes()) writeNode(*node);
    for (size_t index = 0; index < graph.outputs().size(); ++index) {
      const Value* output = graph.outputs()[index];
      if (!output) continue;
      const std::string id = cat('o', graph.returnNode()->number(), '_', index);
      Strings lines{output->name};
      connect(*output, id, lines);
      text_ += cat(id, " [shape=ellipse, peripheries=2, ", dotLabel(lines), "];\n");
      if (graph.owner()) edges_ += cat(id, " -> n", graph.owner()->number(), " [style=dotted];\n");
    }
  }

  void writeCluster(const Graph& graph, const std::string& title) {
    text_ += cat("subgraph cluster_", static_cast<uint32_t>(graph.id()), " {\n", dotLabel({title}), ";\n");
    writeGraph(graph);
    text_ += "}\n";
  }

  void writeNode(const Node& node) {
    const std::string id = cat('n', node.number());
    Strings lines{operatorLabel(node.op()), nameOfNode(node)};
    for (const Value* operand : node.inputs()) {
      if (operand) connect(*operand, id, lines);
    }
    text_ += cat(id, " [", dotLabel(lines), "];\n");
    for (const Node* earlier : node.runsAfter())
      edges_ += cat('n', earlier->number(), " -> ", id, " [style=dashed];\n");
    for (const Attribute& attribute : node.attributes) {
      for (const Graph* graph : attribute.graphs()) writeCluster(*graph, attribute.name);
    }
  }

  /// A constant becomes a line of its user's label: a shared one would otherwise need edges across the whole drawing.
  void connect(const Value& value, const std::string& user, Strings& lines) {
    if (value.kind() == ValueKind::Constant) {
      lines.push_back(cat(value.name, value.name.empty() ? "" : ": ", typeLabel(*value.tensor)));
    } else if (value.kind() == ValueKind::Undefined) {
      lines.push_back(cat(value.name, ": undefined"));
    } else {
      const std::string from = value.producer() ? cat('n', value.producer()->number()) : cat('v', value.number());
      edges_ += cat(from, " -> ", user, " [", dotLabel({typeLabel(value)}), "];\n");
    }
  }

  std::string text_;
  std::string edges_;
};

}  // namespace

OutputFiles planDot(const Model& model, const std::string& name, const std::string& /*dataName*/) {
  const std::unique_ptr<Model> copy = cloneModel(model);
  prepareModel(*copy);
  if (!findFault(*copy)) inferModel(*copy);
  OutputFiles files;
  files.push_back({name, {}});
  files[0].plan.append(DotWriter().write(*copy));
  return files;
}

}  // namespace netlathe
