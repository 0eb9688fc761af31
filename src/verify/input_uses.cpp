#include "verify/input_uses.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "ir/traversal.h"
#include "rewrite/effects.h"

namespace netlathe {
namespace {

constexpr int kFarthestUse = 5;
constexpr size_t kMostConstants = 8;

bool compares(const Node& node) {
  return node.isAnyOf("Equal Less Greater LessOrEqual GreaterOrEqual") ||
         node.isAnyOf("EQUAL NOT_EQUAL LESS GREATER LESS_EQUAL GREATER_EQUAL");
}

bool keepsElements(const Node& node) { return node.isAnyOf("Cast CAST Identity") || node.has(kReshapes); }

std::optional<double> numberIn(const Value* value, int stepsLeft = 2) {
  if (!value) return std::nullopt;
  const Node* producer = value->producer();
  if (producer && stepsLeft > 0 && keepsElements(*producer)) return numberIn(producer->input(0), stepsLeft - 1);
  const Tensor* tensor = value->constant();
  if (!tensor || tensor->count() != 1 || !(isFloat(tensor->type) || isInteger(tensor->type))) return std::nullopt;
  const double number = tensor->load().toDoubles()[0];
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

void addOnce(std::vector<double>& numbers, double number) {
  if (std::isfinite(number) && std::ranges::find(numbers, number) == numbers.end()) numbers.push_back(number);
}

std::optional<int64_t> limitWithin(const Value& value, int stepsLeft) {
  std::optional<int64_t> limit;
  for (const auto [node, index] : value.uses()) {
    std::optional<int64_t> rows;
    const bool gathers = node->isAnyOf("Gather GATHER") && node->intAttribute("axis", 0) == 0;
    if (gathers ? index == 1 : node->is("EMBEDDING_LOOKUP") && index == 0) {
      const TensorRef& table = node->input(1 - index)->tensor;
      if (table && !table->dims.empty()) rows = table->dims[0];
    } else if (index == 0 && stepsLeft > 0 && node->output() && (keepsElements(*node) || node->has(kMovesData))) {
      rows = limitWithin(*node->output(), stepsLeft - 1);
    }
    if (rows > 0) limit = std::min(*rows, limit.value_or(*rows));
  }
  return limit;
}

/// The values of `value` at which a comparison after it changes its answer.
std::vector<double> thresholdsOf(const Value& value, int stepsLeft) {
  std::vector<double> thresholds;
  for (const auto [node, index] : value.uses()) {
    if (!node->output() || thresholds.size() >= kMostConstants) continue;
    const std::optional<double> other = node->inputs().size() == 2 ? numberIn(node->input(1 - index)) : std::nullopt;
    if (compares(*node) && other) addOnce(thresholds, *other);
    const bool passesOn = keepsElements(*node) || node->has(kElementwise) || node->has(kBroadcasting);
    if (compares(*node) || stepsLeft == 0 || !passesOn) continue;
    for (const double later : thresholdsOf(*node->output(), stepsLeft - 1)) {
      const double constant = other.value_or(0);
      addOnce(thresholds, node->isAnyOf("Add ADD")            ? later - constant
                          : node->isAnyOf("Sub SUB")          ? (index == 0 ? later + constant : constant - later)
                          : node->isAnyOf("Mod FLOOR_MOD")    ? later + constant
                          : node->isAnyOf("Mul MUL") && other ? later / constant
                          : node->isAnyOf("Div DIV") && other ? (index == 0 ? later * constant : constant / later)
                          : node->isAnyOf("Neg NEG")          ? -later
                                                              : later);
    }
  }
  return thresholds;
}

bool isCastToFlag(const Value& value) {
  return std::ranges::any_of(value.uses(), [](Use use) {
    return use.node->is("Cast") && use.node->intAttribute("to", 0) == static_cast<int64_t>(ElementType::Bool);
  });
}

}  // namespace

std::optional<int64_t> indexLimitOf(const Value& value) { return limitWithin(value, kFarthestUse); }

std::vector<double> tellingValuesOf(const Value& input, ElementType type) {
  if (type == ElementType::Bool) return {0, 1};
  std::vector<double> thresholds = thresholdsOf(input, kFarthestUse);
  if (isCastToFlag(input)) addOnce(thresholds, 0);
  std::vector<double> values;
  const auto add = [&](double number) { addOnce(values, isFloat(type) ? number : std::floor(number)); };
  for (const double threshold : thresholds) add(threshold);
  for (const double threshold : thresholds) {
    const double step = isFloat(type) ? std::max(std::abs(threshold), 1.0) / 4 : 1;
    add(threshold + step);
    add(threshold - step);
  }
  return values;
}

std::vector<double> constantsBehind(std::span<const Value* const> conditions) {
  std::vector<double> constants;
  std::vector<const Value*> waiting(conditions.begin(), conditions.end());
  std::unordered_set<const Node*> seen;
  for (size_t next = 0; next < waiting.size() && constants.size() < kMostConstants; ++next) {
    const Node* node = waiting[next] ? waiting[next]->producer() : nullptr;
    if (!node || node->has(kReadsShapeOnly) || !seen.insert(node).second) continue;
    for (const Value* operand : node->inputs()) {
      const std::optional<double> number =
          compares(*node) || node->isAnyOf("Mod FLOOR_MOD") ? numberIn(operand) : std::nullopt;
      if (number) addOnce(constants, *number);
      waiting.push_back(operand);
    }
  }
  return constants;
}

std::vector<bool> findVaryingValues(const Model& model, const Graph& graph) {
  std::vector<bool> varies(model.valueLimit());
  for (const Value* input : graph.inputs()) varies[input->number()] = !input->tensor;
  const auto isVarying = [&](const Value* value) { return value && varies[value->number()]; };
  for (const Node* node : runOrder(&graph).nodes) {
    const bool readsShape = node->has(kReadsShapeOnly);
    const bool mayVary = std::ranges::any_of(node->inputs(), isVarying) ||
                         std::ranges::any_of(capturedValues(*node), isVarying) || (!node->isOpaque() && !isPure(*node));
    for (const Value* result : node->outputs()) {
      if (result) varies[result->number()] = mayVary && !readsShape;
    }
  }
  return varies;
}

}  // namespace netlathe
