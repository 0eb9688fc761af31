#include "targets/tailoring.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "analysis/inference.h"
#include "base/error.h"
#include "passes/finish.h"
#include "passes/optimizer.h"
#include "passes/passes.h"
#include "rewrite/selection.h"
#include "targets/layout.h"
#include "targets/narrowing.h"
#include "targets/wide_splits.h"

namespace netlathe {
namespace {

/// The rules that bring in an operator which the model may not have had. Those that a rule of `decompose` undoes
/// need no row.
constexpr std::pair<std::string_view, std::string_view> kRulesThatMake[] = {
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
  // It would run a MatMul at the rank of the reshapes around it.
  if (profile.maxRank) unwanted.emplace_back("unwrap-rows");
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

std::vector<RewriteLog> fitToPlacement(Model& model, const Profile& profile, const Strings& passes, const Strings& skip,
                                       RewriteSettings settings) {
  std::vector<RewriteLog> logs;
  if (model.dialect().name() != "onnx") return logs;
  const Selection selection = selectRules(passCatalogue(), "onnx", passes, skip, settings.exact);
  const auto isOn = [&selection](const Pass& pass) { return selection.rules.contains(pass.rules.data()); };
  if (isOn(kTransposeMotionPass)) logs = arrangeForLayout(model, profile, skip, settings);
  if (!isOn(kNarrowIndicesPass) && !profile.maxSplit) return logs;
  prepareModel(model);
  inferModel(model);
  Rewriter rewriter(model, settings, {});
  if (isOn(kNarrowIndicesPass)) narrowIntegers(rewriter, profile);
  if (profile.maxSplit) limitSplits(rewriter, static_cast<size_t>(std::max<int64_t>(*profile.maxSplit, 2)));
  if (!rewriter.log().rewrites.empty()) inferModel(model);
  finishModel(model);
  logs.push_back(std::move(rewriter.log()));
  return logs;
}

}  // namespace netlathe
