// Segmentation heads pool an image to one pixel, stretch that to the image's size, and join it to other channels.

#include "passes/onnx/fusion/pooled_branches.h"

#include <algorithm>
#include <array>
#include <utility>

#include "passes/onnx/build.h"
#include "passes/onnx/match.h"
#include "passes/passes.h"
#include "tensor/recipes.h"

namespace netlathe {
namespace onnx {
namespace {

const Node* soleReader(const Value* value, std::string_view op) {
  const Node* reader = value->hasOneUse() ? value->uses()[0].node : nullptr;
  return reader && reader->is(op) && reader->graph() == value->graph() ? reader : nullptr;
}

bool repeatsOnePixel(const Node& resize) {
  const Dims* from = resize.input(0)->shape();
  const Dims* to = resize.output()->shape();
  return from && to && from->size() == 4 && (*from)[2] == 1 && (*from)[3] == 1 && (*from)[0] == (*to)[0] &&
         (*from)[1] == (*to)[1] && resize.stringAttribute("coordinate_transformation_mode", "") != "tf_crop_and_resize";
}

bool isPointwiseConvolution(const Node& conv) {
  const Tensor* weight = conv.input(1)->constant();
  const Ints pads = conv.intsAttribute("pads");
  return weight && weight->dims.size() == 4 && weight->dims[2] == 1 && weight->dims[3] == 1 &&
         conv.intAttribute("group", 1) == 1 && pads == Ints(pads.size(), 0);
}

bool convolvePixelAlone(const Node& conv, Patch& patch) {
  const Node* joined = soleProducer(conv.input(0), "Concat");
  if (!joined) return false;
  const TensorRef& weight = conv.input(1)->tensor;
  int64_t first = 0;
  for (Value* part : joined->inputs()) {
    const auto channels = part->rank() == 4 ? (*part->shape())[1].asNumber() : std::nullopt;
    if (!channels) return false;
    const int64_t end = first + *channels;
    const Node* resize = part->producedBy("Resize");
    if (!resize || convolutionOfRepeatedPixel(*resize) != &conv) {
      first = end;
      continue;
    }
    const std::array rest{slicedTensor(weight, 1, 0, first), slicedTensor(weight, 1, end, weight->dims[1])};
    if (!rest[0] || !rest[1]) return false;
    Values others = joined->inputList();
    std::erase(others, part);
    Value* pixelWeight = patch.constant(slicedTensor(weight, 1, first, end));
    Value* term = patch.rebuild(conv, {resize->input(0), pixelWeight, conv.input(2)})->output();
    Value* imageWeight = patch.constant(concatenatedTensor(rest, 1), conv.input(1)->name);
    Value* image = patch.op("Conv", {concat(patch, std::move(others), 1), imageWeight}, conv.attributes);
    // The Add stands for the Resize. Its sizes may have been computed for others too.
    patch.allowMoreNodes();
    return patch.replace(conv.output(), patch.op("Add", {image, term}));
  }
  return false;
}

constexpr std::array kPooledBranchRules{
    Rule{"conv-of-repeated-pixel", Exactness::Rounding,
         "A 1x1 Conv of channels that repeat one pixel convolves that pixel once, and adds it to the rest", "Conv",
         convolvePixelAlone},
};

}  // namespace

const Node* convolutionOfRepeatedPixel(const Node& resize) {
  const Node* joined = repeatsOnePixel(resize) ? soleReader(resize.output(), "Concat") : nullptr;
  if (!joined || joined->inputs().size() < 2 || axisOf(*joined, 0) != 1) return nullptr;
  const Node* conv = soleReader(joined->output(), "Conv");
  return conv && isPointwiseConvolution(*conv) ? conv : nullptr;
}

}  // namespace onnx

constinit const Pass kPooledBranchesPass{.name = "pooled-branches",
                                         .summary = "Spares the work on an image that repeats one pixel",
                                         .rules = onnx::kPooledBranchRules,
                                         .dialect = "onnx"};

}  // namespace netlathe
