#include "passes/onnx/resize_idiom.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "analysis/inference.h"
#include "passes/onnx/fusion/pooled_branches.h"

namespace netlathe::onnx {
namespace {

/// Resize(x, c, c, Concat(Slice(Shape(x)), Cast(Concat(size, size)))), where each size is
/// Unsqueeze(Gather(Shape(y), c)) and each c is a Constant node.
class ResizeIdiom {
 public:
  /// Empty unless `resize` ends the idiom.
  static Nodes endingIn(Node* resize) {
    ResizeIdiom idiom;
    idiom.nodes_.push_back(resize);
    const Node* sizes = idiom.take(resize, 3, "Concat");
    const Node* pair = idiom.take(idiom.take(sizes, 1, "Cast"), 0, "Concat");
    const bool isWhole = idiom.take(idiom.take(sizes, 0, "Slice"), 0, "Shape") && idiom.takeSize(pair, 0) &&
                         idiom.takeSize(pair, 1) && idiom.take(resize, 1, "Constant") &&
                         idiom.take(resize, 2, "Constant");
    return isWhole ? idiom.nodes_ : Nodes{};
  }

 private:
  const Node* take(const Node* reader, size_t operand, std::string_view type) {
    Node* node = reader && reader->input(operand) ? reader->input(operand)->producedBy(type) : nullptr;
    return node ? nodes_.emplace_back(node) : nullptr;
  }

  bool takeSize(const Node* pair, size_t operand) {
    const Node* gather = take(take(pair, operand, "Unsqueeze"), 0, "Gather");
    return take(gather, 0, "Shape") && take(gather, 1, "Constant");
  }

  Nodes nodes_;
};

}  // namespace

Nodes nodesOfResizeIdioms(Model& model, bool mayRound) {
  const Nodes nodes = model.mainGraph()->nodes();
  std::vector<Nodes> idioms;
  std::unordered_set<const Node*> members;
  for (Node* node : nodes) {
    if (!node->is("Resize")) continue;
    if (Nodes idiom = ResizeIdiom::endingIn(node); !idiom.empty()) idioms.push_back(std::move(idiom));
  }
  if (idioms.empty()) return {};
  for (const Nodes& idiom : idioms) members.insert(idiom.begin(), idiom.end());
  inferModel(model);
  const auto readsOtherOpenSize = [&members](const Node* node) {
    return node->is("Shape") && !members.contains(node) && !node->input(0)->type.staticShape();
  };
  if (std::ranges::any_of(nodes, readsOtherOpenSize)) return {};
  Nodes needed;
  for (const Nodes& idiom : idioms) {
    const Node& resize = *idiom[0];
    if (resize.input(3)->ints() || (mayRound && convolutionOfRepeatedPixel(resize))) continue;
    needed.insert(needed.end(), idiom.begin(), idiom.end());
  }
  return needed;
}

}  // namespace netlathe::onnx
