#include "targets/support.h"

#include <algorithm>
#include <optional>
#include <set>

#include "analysis/inference.h"
#include "base/text.h"
#include "ir/traversal.h"

namespace netlathe {
namespace {

using Obstacle = std::optional<std::string>;

/// The value whose type selects a kernel.
const Value* typedValue(const Node& node) {
  const std::string& type = node.op().type;
  const bool byResult = type == "ConstantOfShape" || type == "OneHot" || type == "Where" || type == "SPLIT" ||
                        type == "TRANSPOSE_CONV" || node.inputs().empty();
  return byResult ? node.output() : node.input(0);
}

/// A TFLite delegate that demands constant weights widens and densifies them when it loads them.
bool unpacksWeight(const Node* node) {
  if (node && node->is("DEQUANTIZE") && node->input(0)->producedBy("DENSIFY")) node = node->input(0)->producer();
  return node && (node->is("DEQUANTIZE") || node->is("DENSIFY")) && node->input(0)->kind() == ValueKind::Constant;
}

template <typename T>
bool isListed(const std::vector<T>& list, T item) {
  return std::ranges::find(list, item) != list.end();
}

Obstacle typeObstacle(const Node& node, std::string_view op, const Profile& profile) {
  const Value* value = typedValue(node);
  const ElementType type = value ? value->element() : ElementType::Undefined;
  const auto* types = profile.operators ? &profile.operators->find(op)->second : nullptr;
  const bool fits = !isListed(profile.lackedTypes, type) && (!types || types->empty() || isListed(*types, type));
  return fits || type == ElementType::Undefined ? std::nullopt : Obstacle(cat("no kernel for ", elementName(type)));
}

Obstacle operandObstacle(const Node& node, std::string_view op, const Profile& profile) {
  const auto ranks = profile.operandRanks.find(op);
  const auto rank = node.input(0) ? node.input(0)->rank() : std::nullopt;
  if (ranks != profile.operandRanks.end() && rank && !isListed(ranks->second, static_cast<int64_t>(*rank))) {
    return cat("no kernel for rank ", *rank);
  }
  const auto constants = profile.constantOperands.find(op);
  if (constants == profile.constantOperands.end()) return std::nullopt;
  for (const int64_t index : constants->second) {
    const Value* operand = node.input(static_cast<size_t>(index));
    if (operand && !operand->tensor && !operand->producedBy("Constant") && !unpacksWeight(operand->producer())) {
      return cat("operand ", index, " is not a constant");
    }
  }
  return std::nullopt;
}

Obstacle shapeObstacle(const Node& node, const Value& value, const Profile& profile) {
  if (!value.type.isTensor()) return std::nullopt;
  if (profile.staticShapes && !value.type.staticShape()) return "a shape is not static";
  if (!value.shape()) return std::nullopt;
  if (profile.maxRank && static_cast<int64_t>(*value.rank()) > *profile.maxRank) {
    return cat("a rank is above ", *profile.maxRank);
  }
  for (const Dim size : *value.shape()) {
    if (profile.maxSize && size.asNumber() > profile.maxSize) return cat("a size is above ", *profile.maxSize);
  }
  const bool broadcasts = node.has(kBroadcasting) && node.output() && !sameShape(value.type, node.output()->type);
  return profile.explicitBroadcasts && broadcasts ? Obstacle("it broadcasts") : std::nullopt;
}

Obstacle findObstacle(const Node& node, std::string_view op, const Profile& profile) {
  // A runtime inlines a call, and the function's own nodes are looked at.
  if (node.op().function) return std::nullopt;
  if (!profile.has(op)) return "no such operator";
  if (Obstacle obstacle = typeObstacle(node, op, profile)) return obstacle;
  if (Obstacle obstacle = operandObstacle(node, op, profile)) return obstacle;
  for (const auto values : {node.inputs(), node.outputs()}) {
    for (const Value* value : values) {
      if (Obstacle obstacle = value ? shapeObstacle(node, *value, profile) : std::nullopt) return obstacle;
    }
  }
  return std::nullopt;
}

}  // namespace

Support findSupport(Model& model, const Profile& profile) {
  inferModel(model);
  Support support;
  // The CPU and the target take turns, and each runs all that it can. This is the first turn that may read a node's
  // results on the CPU, and on the target.
  std::vector<uint32_t> readyOnCpu(model.nodeLimit());
  std::vector<uint32_t> readyOnTarget(model.nodeLimit());
  for (const Graph* graph : allGraphs(model)) {
    std::set<uint32_t> turns;
    for (const Node* node : runOrder(graph).nodes) {
      if (node->is("Constant") || (!profile.constantOperands.empty() && unpacksWeight(node))) continue;
      ++support.nodes;
      const std::string op = node->op().isStandard ? node->op().type : cat(node->op().domain, '.', node->op().type);
      const Obstacle obstacle = findObstacle(*node, op, profile);
      uint32_t turn = 0;
      for (const Node* earlier : predecessors(*node)) {
        turn = std::max(turn, (obstacle ? readyOnCpu : readyOnTarget)[earlier->number()]);
      }
      readyOnTarget[node->number()] = turn;
      readyOnCpu[node->number()] = obstacle ? turn : turn + 1;
      if (obstacle) {
        const bool byResult = node->name.empty() && node->output();
        support.fallbacks.push_back({byResult ? node->output()->name : node->name, op, *obstacle});
      } else {
        turns.insert(turn);
      }
    }
    support.partitions += turns.size();
  }
  return support;
}

}  // namespace netlathe
