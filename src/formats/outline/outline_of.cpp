#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/sort.h"
#include "formats/outline/labels.h"
#include "formats/outline/outline.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

class Outliner {
 public:
  Outliner(const Model& model, bool canonical)
      : model_(model), canonical_(canonical), labels_(model, canonical), positions_(model.nodeLimit(), kUnvisited) {}

  Outline run() {
    Outline outline{.dialect = std::string(model_.dialect().name()), .graph = graphOutline(model_.mainGraph(), 0)};
    for (const Function* function : model_.functions()) outline.functions.push_back(functionOutline(*function));
    if (canonical_) return outline;
    outline.header = model_.header;
    std::vector<Opset> opsets = model_.header.opsets;
    outline.exact = completeOpsets(outline, opsets) ||
                    std::ranges::any_of(model_.functions(), [](const Function* one) { return one->opsets.empty(); });
    return outline;
  }

 private:
  static constexpr int64_t kUnvisited = -1;

  FunctionOutline functionOutline(const Function& function) {
    return {.domain = function.domain,
            .name = function.name,
            .overload = function.overload,
            .opsets = canonical_ ? std::vector<Opset>() : function.opsets,
            .attributeNames = function.attributeNames,
            .attributeDefaults = attributeOutlines(function.attributeDefaults, 0),
            .body = graphOutline(function.body, 0),
            .extra = kept(function.extra)};
  }

  GraphOutline graphOutline(const Graph* graph, size_t depth) {
    if (depth > kMaxNesting) fail("graphs are nested more than ", kMaxNesting, " deep");
    GraphOutline outline{.extra = kept(graph->extra)};
    for (const Value* input : graph->inputs()) {
      Declaration& declaration = outline.inputs.emplace_back(DeclarationOutline{labels_.of(input)}).declaration;
      if (input->declaration && (!canonical_ || graph == model_.mainGraph())) {
        declaration = {input->declaration->type, kept(input->declaration->extra)};
      }
      if (canonical_ && input->tensor) outline.constants.push_back({labels_.of(input), input->tensor});
    }
    const Nodes nodes = canonical_ ? depthFirstOrder(graph) : graph->nodes();
    for (size_t i = 0; i < nodes.size(); ++i) positions_[nodes[i]->number()] = static_cast<int64_t>(i);
    outline.nodes.reserve(nodes.size());
    for (const Node* node : nodes) outline.nodes.push_back(nodeOutline(*node, depth));
    for (const Value* output : graph->outputs()) outline.outputs.push_back({labels_.of(output)});
    for (const Value* value : graph->initializers()) {
      if (canonical_ && value->kind() == ValueKind::Input) continue;
      outline.constants.push_back({labels_.of(value), value->tensor});
    }
    if (!canonical_) addDeclarations(graph, outline);
    return outline;
  }

  void addDeclarations(const Graph* graph, GraphOutline& outline) {
    outline.name = graph->name;
    for (size_t i = 0; i < std::min(outline.outputs.size(), graph->outputDeclarations.size()); ++i) {
      outline.outputs[i].declaration = graph->outputDeclarations[i];
    }
    for (const auto& [name, declaration] : graph->valueDeclarations)
      outline.declarations.push_back({name, declaration});
    for (const Value* value : valuesDefinedIn(graph)) {
      const bool isStated = model_.dialect().statesTypes() && value->kind() != ValueKind::Input && value->declaration &&
                            value->declaration->type;
      if (!isStated && !value->type.quantization) continue;
      GivenType& given = outline.givenTypes.emplace_back(
          GivenType{labels_.of(value), isStated ? *value->declaration->type : declare(value->type)});
      if (value->type.quantization) given.quantization = *value->type.quantization;
    }
  }

  NodeOutline nodeOutline(const Node& node, size_t depth) {
    NodeOutline outline{.op = node.op().type,
                        .domain = node.op().domain,
                        .overload = node.op().overload,
                        .name = kept(node.name),
                        .extra = kept(node.extra)};
    for (const Value* operand : node.inputs()) outline.inputs.push_back(labels_.of(operand));
    for (const Value* result : node.outputs()) outline.outputs.push_back(labels_.of(result));
    outline.attributes = attributeOutlines(node.attributes, depth);
    for (const Node* first : node.runsAfter()) outline.after.push_back(positions_[first->number()]);
    sortStably(outline.after);
    return outline;
  }

  std::vector<AttributeOutline> attributeOutlines(const Attributes& attributes, size_t depth) {
    std::vector<const Attribute*> order;
    for (const Attribute& attribute : attributes) order.push_back(&attribute);
    if (canonical_) sortStably(order, {}, &Attribute::name);
    std::vector<AttributeOutline> outlines;
    for (const Attribute* attribute : order) {
      AttributeOutline outline{.name = attribute->name, .value = attribute->value, .extra = kept(attribute->extra)};
      if (attribute->as<Graph*>()) outline.value.emplace<Graph*>();
      if (attribute->as<std::vector<Graph*>>()) outline.value.emplace<std::vector<Graph*>>();
      for (const Graph* graph : attribute->graphs()) outline.graphs.push_back(graphOutline(graph, depth + 1));
      outlines.push_back(std::move(outline));
    }
    return outlines;
  }

  /// From the outputs, and then from the nodes that no output needs.
  Nodes depthFirstOrder(const Graph* graph) {
    Nodes roots;
    for (const Value* output : graph->outputs()) {
      if (output && output->producer() && output->graph() == graph) roots.push_back(output->producer());
    }
    for (Node* node : graph->nodes()) roots.push_back(node);

    std::vector<std::pair<Node*, bool>> stack;
    const auto push = [&stack](const Nodes& nodes) {
      for (size_t i = nodes.size(); i > 0; --i) stack.emplace_back(nodes[i - 1], false);
    };
    push(roots);
    Nodes order;
    while (!stack.empty()) {
      const auto [node, finished] = stack.back();
      stack.pop_back();
      if (finished) {
        order.push_back(node);
      } else if (std::exchange(positions_[node->number()], 0) == kUnvisited) {
        stack.emplace_back(node, true);
        push(predecessors(*node));
      }
    }
    return order;
  }

  std::string kept(const std::string& text) const { return canonical_ ? std::string() : text; }

  const Model& model_;
  bool canonical_;
  Labels labels_;
  std::vector<int64_t> positions_;
};

}  // namespace

Outline outlineOf(const Model& model) { return Outliner(model, false).run(); }

Outline canonicalOutlineOf(const Model& model) { return Outliner(model, true).run(); }

}  // namespace netlathe
