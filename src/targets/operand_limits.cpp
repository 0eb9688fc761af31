#include "targets/operand_limits.h"

#include <algorithm>

#include "base/text.h"

namespace netlathe {

bool unpacksWeight(const Node* node) {
  if (node && node->is("DEQUANTIZE") && node->input(0)->producedBy("DENSIFY")) node = node->input(0)->producer();
  return node && (node->is("DEQUANTIZE") || node->is("DENSIFY")) && node->input(0)->kind() == ValueKind::Constant;
}

bool squeezesBySize(const Node& node) { return node.is("Squeeze") && !node.input(1) && !node.attribute("axes"); }

std::optional<std::string> operandObstacle(const Node& node, const Profile& profile) {
  if (profile.operandRanks.empty() && profile.constantOperands.empty()) return std::nullopt;
  const std::string op = profileLabel(node.op());
  const auto ranks = profile.operandRanks.find(op);
  const auto rank = node.input(0) ? node.input(0)->rank() : std::nullopt;
  if (ranks != profile.operandRanks.end() && rank &&
      std::ranges::count(ranks->second, static_cast<int64_t>(*rank)) == 0) {
    return cat("no kernel for rank ", *rank);
  }
  const auto constants = profile.constantOperands.find(op);
  if (constants == profile.constantOperands.end()) return std::nullopt;
  if (squeezesBySize(node) && !node.input(0)->type.staticShape()) return "it names no axes, and its sizes are open";
  for (const int64_t index : constants->second) {
    const Value* operand = node.input(static_cast<size_t>(index));
    if (operand && !operand->tensor && !operand->producedBy("Constant") && !unpacksWeight(operand->producer())) {
      return cat("operand ", index, " is not a constant");
    }
  }
  return std::nullopt;
}

}  // namespace netlathe
