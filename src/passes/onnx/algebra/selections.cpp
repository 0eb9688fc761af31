// What exporters write for `x[mask]`, `numel` and `min` of two sizes.

#include <algorithm>
#include <array>
#include <optional>

#include "base/sort.h"
#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"

namespace netlathe {
namespace {

constexpr size_t kMaxMaskReaders = 64;

/// Positions along one axis stay in their order under any Transpose or reshape, as their other sizes are 1.
bool passesPositionsOn(const Node& node) { return node.is("Transpose") || node.has(kReshapes); }

/// The axis from which the reader takes each of the `count` positions, in order and into that same axis.
std::optional<int64_t> axisSelectedBy(const Node& reader, Dim count) {
  const Dims* sizes = reader.input(1) ? reader.input(1)->shape() : nullptr;
  if (!sizes || sizes->empty()) return std::nullopt;
  if (reader.is("Gather") && sizes->size() == 1) return reader.intAttribute("axis", 0);
  const bool isColumn = sizes->size() == 2 && (*sizes)[0] == count && (*sizes)[1] == 1;
  if (reader.is("GatherND") && isColumn && reader.intAttribute("batch_dims", 0) == 0) return 0;
  return std::nullopt;
}

/// The nodes that read the positions in the end, if each only selects by them.
std::optional<Nodes> selectorsOf(const Node& nonZero) {
  const Dim count = nonZero.output()->shape()->back();
  Nodes selectors;
  Values pending{nonZero.output()};
  for (size_t next = 0; next < pending.size(); ++next) {
    for (const Use& use : pending[next]->uses()) {
      if (use.node->graph() != nonZero.graph() || pending.size() + selectors.size() > kMaxMaskReaders)
        return std::nullopt;
      if (use.index == 0 && passesPositionsOn(*use.node) && use.node->output()->shape() &&
          std::ranges::count(*use.node->output()->shape(), count) == 1) {
        pending.push_back(use.node->output());
      } else if (use.index == 1 && axisSelectedBy(*use.node, count)) {
        selectors.push_back(use.node);
      } else {
        return std::nullopt;
      }
    }
  }
  return selectors;
}

/// The NonZero of a vector whose result `positions` is, under whatever sizes.
const Node* nonZeroBehind(const Value* positions) {
  const Node* source = positions->producer();
  for (size_t step = 0; source && passesPositionsOn(*source) && step < kMaxMaskReaders; ++step) {
    source = source->input(0)->producer();
  }
  const bool fits = source && source->is("NonZero") && source->input(0)->rank() == 1 && source->output()->rank() == 2;
  return fits ? source : nullptr;
}

bool compressByMask(const Node& node, Patch& patch) {
  const Node* source = nonZeroBehind(node.input(1));
  if (!source || source->graph() != node.graph()) return false;
  Value* mask = source->input(0);
  auto selectors = mask->element() == ElementType::Bool ? selectorsOf(*source) : std::nullopt;
  if (!selectors) return false;
  sortStably(*selectors, {}, &Node::number);
  for (const Node* selector : *selectors) {
    const int64_t axis = *axisSelectedBy(*selector, source->output()->shape()->back());
    if (axis < 0 && patch.versionOf("Compress") < 11) return false;
    // A patch cannot read what it replaces, so a selection from a selection reads the new one.
    Value* x = selector->input(0);
    const auto earlier = std::ranges::find(patch.replacements(), x, &Patch::Replacement::from);
    if (earlier != patch.replacements().end()) {
      x = earlier->to;
    } else if (std::ranges::count(*selectors, x->producer()) > 0) {
      return false;
    }
    patch.replace(selector->output(), patch.op("Compress", {x, mask}, {{"axis", axis}}));
  }
  patch.requireFewerNodes();
  return true;
}

/// Positions from NonZero never repeat, so the order of the writes cannot matter.
bool scatterWholeRows(const Node& node, Patch& patch) {
  const Node* expand = onnx::soleProducer(node.input(1), "Expand");
  const Node* source = expand ? nonZeroBehind(expand->input(0)) : nullptr;
  const Dims* data = node.input(0)->shape();
  if (!source || !data || onnx::axisOf(node, 0) != 0 || node.stringAttribute("reduction", "none") != "none")
    return false;
  Dims column(data->size(), 1);
  Dims rows = *data;
  column[0] = rows[0] = source->output()->shape()->back();
  if (expand->input(0)->type.shape != column || node.input(1)->type.shape != rows) return false;
  Value* positions = onnx::reshape(patch, expand->input(0), {rows[0], 1});
  return positions && patch.replace(node.output(), patch.op("ScatterND", {node.input(0), positions, node.input(2)}));
}

bool countElements(const Node& node, Patch& patch) {
  const Node* shape = node.input(0)->producedBy("Shape");
  if (!shape || shape->intAttribute("start", 0) != 0 || shape->attribute("end")) return false;
  return node.output()->rank() == 0 && patch.replace(node.output(), patch.op("Size", {shape->input(0)}));
}

bool compareDirectly(const Node& node, Patch& patch) {
  const Node* pair = onnx::soleProducer(node.input(0), "Concat");
  const ElementType type = node.input(0)->element();
  if (!pair || (type != ElementType::Int64 && type != ElementType::Int32)) return false;
  const auto isSingle = [](const Value* part) { return part && part->type.staticShape() == Ints{1}; };
  const auto sizes = node.output()->type.staticShape();
  if (!std::ranges::all_of(pair->inputs(), isSingle) || !sizes || checkedCount(*sizes) != 1) return false;
  Value* extreme = patch.op(node.is("ReduceMin") ? "Min" : "Max", pair->inputList());
  return patch.replace(node.output(), onnx::reshape(patch, extreme, toDims(*sizes)));
}

constexpr std::array kMaskRules{
    // tract and TensorRT take NonZero and Gather, but no Compress.
    Rule{.name = "mask-to-compress",
         .exactness = Exactness::Exact,
         .identity = "Gathering at the positions where a vector is true is a Compress",
         .operators = "Gather GatherND",
         .apply = compressByMask,
         .onRequest = true,
         .otherName = "gather-by-mask"},
};

constexpr std::array kSelectionRules{
    Rule{"scatter-rows", Exactness::Exact, "ScatterElements at positions that are spread over whole rows is ScatterND",
         "ScatterElements", scatterWholeRows},
    Rule{"shape-product", Exactness::Exact, "ReduceProd(Shape(x)) = Size(x)", "ReduceProd", countElements},
    Rule{"extreme-of-concat", Exactness::Exact,
         "The least or greatest of a Concat of single integers is their Min or Max", "ReduceMin ReduceMax",
         compareDirectly},
};

}  // namespace

constinit const Pass kMasksPass{.name = "masks",
                                .summary = "Selects by a mask without listing its positions first",
                                .rules = kMaskRules,
                                .dialect = "onnx"};

constinit const Pass kSelectionsPass{.name = "selections",
                                     .summary = "Shortens the scattering and counting that go with selection by a mask",
                                     .rules = kSelectionRules,
                                     .dialect = "onnx"};

}  // namespace netlathe
