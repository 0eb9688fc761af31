#include "targets/tailoring.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "passes/passes.h"

namespace netlathe {
namespace {

/// The rules that bring in an operator which the model may not have had. Those that a rule of `decompose` undoes
/// need no row.
constexpr std::pair<std::string_view, std::string_view> kRulesThatMake[] = {
    {"BatchNormalization", "scale-chain"},
    {"Clip", "clamp-chain"},
    {"Compress", "mask-to-compress gather-by-mask"},
    {"DepthToSpace", "depth-to-space"},
    {"Expand", "concat-to-expand broadcast-large-uniform"},
    {"Gather", "slice-squeeze repeat-by-gather concat-as-gather"},
    {"GreaterOrEqual", "not-comparison"},
    {"LessOrEqual", "not-comparison"},
    {"Max", "extreme-of-concat"},
    {"Min", "extreme-of-concat"},
    {"ReduceMean", "sum-to-mean pool-to-mean"},
    {"Size", "shape-product"},
    {"SpaceToDepth", "depth-to-space"},
    {"Split", "slices-to-split gathers-to-split sibling-layers"},
    {"Sum", "ort-sum-before-norm"},
    {"com.microsoft.Attention", "ort-packed-attention"},
    {"com.microsoft.BiasGelu", "ort-bias-gelu"},
    {"com.microsoft.FastGelu", "ort-gelu"},
    {"com.microsoft.Gelu", "ort-gelu"},
    {"com.microsoft.MultiHeadAttention", "ort-attention"},
    {"com.microsoft.QuickGelu", "ort-quick-gelu"},
    {"com.microsoft.SkipLayerNormalization", "ort-skip-norm"},
    {"com.microsoft.SkipSimplifiedLayerNormalization", "ort-skip-norm"},
};

void addRulesForOperators(const Profile& profile, Strings& wanted, Strings& unwanted) {
  for (const Rule& rule : kDecomposePass.rules) {
    if (!profile.has(rule.operators)) wanted.emplace_back(rule.name);
  }
  for (const auto& [op, rules] : kRulesThatMake) {
    if (profile.has(op)) continue;
    for (const std::string_view rule : splitWords(rules)) unwanted.emplace_back(rule);
  }
  if (profile.explicitBroadcasts) wanted.emplace_back(kExplicitBroadcastsPass.name);
}

}  // namespace

void tailorRules(const Profile& profile, const Model& model, Strings& passes, Strings& skip) {
  if (profile.operators && profile.dialect != model.dialect().name()) {
    fail("the target ", quote(profile.name), " runs ", profile.dialect, " models, and this one is ",
         model.dialect().name());
  }
  Strings wanted = profile.passes;
  Strings unwanted = profile.skip;
  if (profile.dialect == "onnx") addRulesForOperators(profile, wanted, unwanted);
  const auto isAsked = [&passes](std::string_view name) { return std::ranges::find(passes, name) != passes.end(); };
  std::erase_if(unwanted, isAsked);
  skip.insert(skip.end(), unwanted.begin(), unwanted.end());
  if (passes.empty() && !wanted.empty()) passes.emplace_back("default");
  if (isAsked("default")) passes.insert(passes.end(), wanted.begin(), wanted.end());
}

}  // namespace netlathe
