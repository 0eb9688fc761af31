#include "passes/placement/placement.h"

#include <algorithm>

#include "base/text.h"
#include "ir/traversal.h"
#include "targets/operand_limits.h"

namespace netlathe {
namespace {

Obstacle typeObstacle(const Node& node, std::string_view op, const Profile& profile, ElementType wide) {
  for (const Value* value : {typedValue(node), static_cast<const Value*>(node.is("Cast") ? node.output() : nullptr)}) {
    if (!value || value->element() == ElementType::Undefined) continue;
    const ElementType type = value->element() == ElementType::Int64 ? wide : value->element();
    if (!profile.has(op, type)) return cat("no kernel for ", elementName(type));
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

Obstacle findObstacle(const Node& node, const Profile& profile, ElementType wide) {
  // A runtime inlines a call, and the function's own nodes are looked at.
  if (node.op().function) return std::nullopt;
  const std::string op = profileLabel(node.op());
  if (!profile.has(op)) return "no such operator";
  if (Obstacle obstacle = typeObstacle(node, op, profile, wide)) return obstacle;
  if (Obstacle obstacle = operandObstacle(node, profile)) return obstacle;
  for (const auto values : {node.inputs(), node.outputs()}) {
    for (const Value* value : values) {
      if (Obstacle obstacle = value ? shapeObstacle(node, *value, profile) : std::nullopt) return obstacle;
    }
  }
  return std::nullopt;
}

/// Whether a kernel on a device wants this operand in the CPU's memory, as it says how much work there is.
bool readsOnCpu(const Node& node, size_t index) {
  if (node.is("Range") || node.is("ConstantOfShape")) return true;
  return index > 0 && !node.has(kBroadcasting) && !node.is("Concat") && !node.op().type.starts_with("Gather");
}

/// ONNX Runtime copies nothing to the device for a node whose operands all follow from sizes, or are small.
bool staysWithSizes(const Node& node, const std::vector<bool>& followsSizes) {
  constexpr int64_t kLargestSmallConstant = 100;
  for (size_t index = 0; index < node.inputs().size(); ++index) {
    const Value* operand = node.input(index);
    if (!operand) continue;
    const bool isAtHand = operand->kind() == ValueKind::Input || operand->producedBy("Constant") ||
                          (operand->tensor && operand->tensor->count() <= kLargestSmallConstant);
    const bool stays = followsSizes[operand->number()] ? !readsOnCpu(node, index) : isAtHand;
    if (!stays || operand->element() == ElementType::Float16) return false;
  }
  return true;
}

}  // namespace

bool isLoadedAsConstant(const Node& node, const Profile& profile) {
  return node.is("Constant") || (!profile.constantOperands.empty() && unpacksWeight(&node));
}

std::vector<Obstacle> placeNodes(const Model& model, const Profile& profile, ElementType wide) {
  std::vector<Obstacle> obstacles(model.nodeLimit());
  std::vector<bool> followsSizes(model.valueLimit());
  const auto follows = [&](const Value* operand) { return operand && followsSizes[operand->number()]; };
  for (const Graph* graph : allGraphs(model)) {
    for (const Node* node : runOrder(graph).nodes) {
      if (isLoadedAsConstant(*node, profile)) continue;
      Obstacle& obstacle = obstacles[node->number()] = findObstacle(*node, profile, wide);
      if (!profile.sizesOnCpu) continue;
      const bool readsSizes = std::ranges::any_of(node->inputs(), follows);
      if (!obstacle && readsSizes && staysWithSizes(*node, followsSizes)) obstacle = "it follows from sizes alone";
      for (const Value* result : node->outputs()) {
        if (result) followsSizes[result->number()] = obstacle ? readsSizes : node->has(kReadsShapeOnly);
      }
    }
  }
  return obstacles;
}

}  // namespace netlathe
