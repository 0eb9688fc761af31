#include "passes/placement/tailoring.h"

#include <algorithm>
#include <utility>

#include "analysis/inference.h"
#include "passes/finish.h"
#include "passes/optimizer.h"
#include "passes/passes.h"
#include "passes/placement/layout.h"
#include "passes/placement/narrowing.h"
#include "passes/placement/wide_splits.h"
#include "rewrite/selection.h"

namespace netlathe {

Steps fitToPlacement(Model& model, PassRequest request, RewriteLog& log) {
  if (model.dialect().name() != "onnx") co_return;
  const Profile& profile = *request.settings.target;
  const Selection selection =
      selectRules(passCatalogue(), "onnx", request.passes, request.skip, request.settings.exact);
  const auto isOn = [&selection](const Pass& pass) { return selection.rules.contains(pass.rules.data()); };
  if (isOn(kTransposeMotionPass)) {
    for (Steps layout = arrangeForLayout(model, request, log); layout.step();) co_yield layout.progress();
  }
  if (!isOn(kNarrowIndicesPass) && !profile.maxSplit) co_return;
  prepareModel(model);
  inferModel(model);
  Rewriter rewriter(model, request.settings, log);
  const size_t before = log.rewrites.size();
  if (isOn(kNarrowIndicesPass)) narrowIntegers(rewriter, profile);
  if (profile.maxSplit) limitSplits(rewriter, static_cast<size_t>(std::max<int64_t>(*profile.maxSplit, 2)));
  if (log.rewrites.size() > before) inferModel(model);
  finishModel(model);
}

}  // namespace netlathe
