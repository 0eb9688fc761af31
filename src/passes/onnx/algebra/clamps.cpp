#include <algorithm>
#include <array>
#include <cmath>

#include "passes/onnx/clamp.h"
#include "passes/passes.h"

namespace netlathe {
namespace onnx {
namespace {

bool mergeClamps(const Node& node, Patch& patch) {
  const auto outer = matchClamp(&node);
  const auto inner = outer ? matchClamp(outer->input->producer()) : std::nullopt;
  if (!inner) return false;
  const Clamp both{inner->input, std::clamp(inner->low, outer->low, outer->high),
                   std::clamp(inner->high, outer->low, outer->high)};
  if (both == *inner) return patch.replace(node.output(), outer->input);
  patch.requireFewerNodes();
  return patch.replace(node.output(), clamped(patch, both));
}

bool maxToRelu(const Node& node, Patch& patch) {
  const auto clamp = matchClamp(&node);
  return clamp && clamp->low == 0 && std::isinf(clamp->high) && patch.replace(node.output(), clamped(patch, *clamp));
}

constexpr std::array kClampRules{
    Rule{"clamp-chain", Exactness::Exact, "Two of Relu, Clip, Min and Max with constant bounds are one Clip",
         "Relu Clip Min Max", mergeClamps},
    Rule{"max-to-relu", Exactness::Exact, "Max(0, x) = Relu(x)", "Max", maxToRelu},
};

}  // namespace
}  // namespace onnx

constinit const Pass kClampsPass{.name = "clamps",
                                 .summary = "Merges Relu, Clip, Min and Max with constant bounds",
                                 .rules = onnx::kClampRules,
                                 .dialect = "onnx"};

}  // namespace netlathe
