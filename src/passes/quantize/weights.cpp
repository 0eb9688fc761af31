#include "passes/quantize/weights.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "ir/traversal.h"
#include "tensor/compare.h"
#include "tensor/recipes.h"

namespace netlathe::quantize {
namespace {

/// A narrower table is more likely to hold data than an embedding.
constexpr int64_t kNarrowestTable = 32;

bool isComputedFloat(const Value* value) {
  return value->element() == ElementType::Float32 || value->element() == ElementType::Float16;
}

/// Whether the node gives its operand's numbers on, perhaps transposed.
bool passesWeightOn(const Node& node) {
  if (node.is("Cast")) return isFloat(node.input(0)->element()) && isComputedFloat(node.output());
  return node.is("Transpose") && node.input(0)->rank() == 2 && node.intsAttribute("perm", {1, 0}) == Ints{1, 0};
}

/// The constant behind a layer's operand, if that may be a weight.
Value* traceWeight(Layer& layer) {
  Value* value = layer.node->input(layer.operand);
  if (!value || !isComputedFloat(value)) return nullptr;
  for (; value->producer() && passesWeightOn(*value->producer()); value = value->producer()->input(0)) {
    layer.transposes = layer.transposes != value->producer()->is("Transpose");
  }
  const Tensor* tensor = value->constant();
  const bool isWeight = tensor && tensor->dims.size() >= 2 && tensor->count() >= kFewestWeights &&
                        (isComputedFloat(value) || tensor->type == ElementType::BFloat16);
  return isWeight ? value : nullptr;
}

/// Nothing unless the operand is one in which a layer takes weights.
std::optional<Role> roleOf(const Node& node, size_t operand) {
  const Value* value = node.input(operand);
  const OpDef* definition = node.op().definition;
  if (!value || !definition || node.malformed) return std::nullopt;
  const std::string_view type = node.op().type;
  const bool isMatrix = value->rank() == 2;
  if (type == "Gather") {
    const bool takesRows = operand == 0 && isMatrix && node.intAttribute("axis", 0) % 2 == 0 &&
                           (*value->shape())[1].asNumber().value_or(0) >= kNarrowestTable;
    return takesRows ? std::optional(Role::Table) : std::nullopt;
  }
  if (type == "EmbedLayerNormalization") return Role::Other;
  if (!definition->multiplyAdds) return std::nullopt;
  if (operand == 1 && node.op().isStandard) {
    if (type == "Conv") return Role::Convolution;
    if (isMatrix && (type == "MatMul" || (type == "Gemm" && node.intAttribute("transA", 0) == 0))) return Role::Product;
  }
  // Later operands are biases, masks and states.
  const size_t last = type == "LSTM" || type == "GRU" || type == "RNN" ? 2 : 1;
  const bool holdsWeights = operand <= last && !type.ends_with("HeadAttention") && !type.ends_with("QueryAttention") &&
                            !(type == "Attention" && node.op().isStandard);
  return holdsWeights ? std::optional(Role::Other) : std::nullopt;
}

/// Whether the layer's outputs run along axis 1 of the stored tensor.
bool wantsTransposed(const Layer& layer) {
  const bool readsColumns = layer.role == Role::Product && layer.node->intAttribute("transB", 0) == 0;
  return readsColumns != layer.transposes;
}

/// The uses of a constant, beyond the nodes that pass it on.
size_t countReads(Value* constant) {
  size_t reads = 0;
  for (Values pending{constant}; !pending.empty();) {
    const Value* value = pending.back();
    pending.pop_back();
    for (const Use& use : value->uses()) {
      const bool passesOn = !use.node->isReturn() && passesWeightOn(*use.node);
      if (passesOn) pending.push_back(use.node->output());
      reads += size_t{!passesOn};
    }
  }
  return reads;
}

/// Exporters write a tied head as a transposed copy of the embedding.
void joinTransposedCopies(std::vector<Weight>& weights) {
  std::multimap<Ints, Weight*> tables;
  for (Weight& weight : weights) {
    if (weight.has(Role::Table) && !weight.isPinned) tables.emplace(weight.constant->tensor->dims, &weight);
  }
  for (Weight& copy : weights) {
    const TensorRef& tensor = copy.constant->tensor;
    if (copy.isPinned || copy.has(Role::Table) || tensor->dims.size() != 2) continue;
    for (auto [entry, end] = tables.equal_range({tensor->dims[1], tensor->dims[0]}); entry != end; ++entry) {
      Weight& table = *entry->second;
      if (!copy.constant->graph()->isWithin(table.constant->graph()) ||
          !sameTensor(*table.constant->tensor, *transposedTensor(tensor, Ints{1, 0}))) {
        continue;
      }
      for (Layer layer : std::exchange(copy.layers, {})) {
        layer.transposes = !layer.transposes;
        table.layers.push_back(layer);
      }
      table.bytes += copy.bytes;
      break;
    }
  }
  std::erase_if(weights, [](const Weight& weight) { return weight.layers.empty(); });
}

void viewAsMatrix(Weight& weight) {
  const Tensor& tensor = *weight.constant->tensor;
  const Layer& first = weight.layers[0];
  const auto differs = [&](const Layer& layer) {
    return layer.role == Role::Other || wantsTransposed(layer) != wantsTransposed(first) ||
           (layer.role == Role::Table && layer.transposes);
  };
  const bool isIrregular = std::ranges::any_of(weight.layers, differs);
  if (isIrregular) {
    for (Layer& layer : weight.layers) layer.role = Role::Other;
    if (tensor.dims.back() >= kNarrowestTable) weight.rowAxes = tensor.dims.size() - 1;
  }
  const int64_t rows = checkedCount(std::span(tensor.dims).first(weight.rowAxes)).value_or(1);
  weight.matrix = {reshapedTensor(tensor, {rows, tensor.count() / rows}), !isIrregular && wantsTransposed(first)};
}

}  // namespace

bool Weight::has(Role role) const { return std::ranges::count(layers, role, &Layer::role) > 0; }

bool Weight::isDenseConvolution() const {
  return std::ranges::all_of(layers, [](const Layer& layer) {
    return layer.role == Role::Convolution && layer.node->intAttribute("group", 1) == 1;
  });
}

size_t Weight::taps() const {
  return has(Role::Convolution) ? matrix.columns() / static_cast<size_t>(constant->tensor->dims[1]) : 1;
}

std::vector<Weight> findWeights(const Model& model) {
  std::vector<Weight> weights;
  std::unordered_map<const Value*, size_t> places;
  for (Node* node : nodesWithin(model.mainGraph())) {
    for (uint32_t operand = 0; operand < node->inputs().size(); ++operand) {
      const std::optional<Role> role = roleOf(*node, operand);
      Layer layer{node, operand, role.value_or(Role::Other)};
      Value* constant = role ? traceWeight(layer) : nullptr;
      if (!constant) continue;
      const auto [place, isNew] = places.try_emplace(constant, weights.size());
      if (isNew) weights.push_back({.constant = constant, .bytes = constant->tensor->byteSize()});
      weights[place->second].layers.push_back(layer);
    }
  }
  for (Weight& weight : weights) {
    weight.isPinned = countReads(weight.constant) > weight.layers.size() ||
                      std::ranges::any_of(weight.layers, [](const Layer& layer) { return layer.node->kept; });
  }
  joinTransposedCopies(weights);
  for (Weight& weight : weights) viewAsMatrix(weight);
  return weights;
}

}  // namespace netlathe::quantize
