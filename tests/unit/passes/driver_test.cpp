#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "passes/interface.h"
#include "passes/optimizer.h"
#include "rewrite/rewriter.h"
#include "support/text.h"

namespace netlathe {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string optimizedText(Model& model, const Strings& passes = {}, const Strings& skip = {},
                          const RewriteSettings& settings = {}) {
  RewriteLog log;
  optimizeModel(model, {passes, skip, settings}, log).finish();
  return canonicalText(model);
}

constexpr std::string_view kThreeNoOps =
    "graph(x: f32[2]) { a = Identity(x); b = Cast(a) to=f32; c = Identity(b); y = Neg(c); return y }";

/// How many rewrites a pass of one rule makes in `text`.
size_t rewritesBy(bool (*apply)(const Node&, Patch&), std::string_view text, Pass pass = {},
                  RewriteSettings settings = {}) {
  const std::array rules{Rule{"planted", Exactness::Exact, "", "Neg", apply}};
  pass.name = "own";
  pass.rules = rules;
  const PassCatalogue catalogue{{&pass}, {{"default", "", {{&pass}}}}};
  const auto model = parseText(text);
  RewriteLog log;
  settings.validateEachPass = true;
  runPasses(*model, catalogue, {.settings = settings}, log).finish();
  return log.rewrites.size();
}

TEST(Driver, RefusesAPatchThatBreaksARule) {
  constexpr std::string_view kNeg = "opset 13\ngraph(x: i32[2]) { y = Neg(x); return y }";
  const auto valid = [](const Node& node, Patch& patch) {
    return patch.replace(node.output(), patch.op("Abs", {node.input(0)}));
  };
  const auto tooNew = [](const Node& node, Patch& patch) {
    return patch.replace(node.output(), patch.op("BitwiseNot", {node.input(0)}));
  };
  const auto wrongOperand = [](const Node& node, Patch& patch) {
    return patch.replace(node.output(), patch.op("Exp", {node.input(0)}));
  };
  const auto wrongShape = [](const Node& node, Patch& patch) {
    return patch.replace(node.output(), patch.op("Flatten", {node.input(0)}));
  };
  const auto moreNodes = [](const Node& node, Patch& patch) {
    return patch.replace(node.output(), patch.op("Abs", {patch.op("Abs", {node.input(0)})}));
  };
  const auto moreData = [](const Node& node, Patch& patch) {
    return patch.replace(node.output(),
                         patch.op("Gather", {patch.constant(parseTensor("i32[9999] {1}")), node.input(0)}));
  };
  EXPECT_EQ(rewritesBy(valid, kNeg), 1U);
  EXPECT_EQ(rewritesBy(tooNew, kNeg), 0U);
  EXPECT_EQ(rewritesBy(wrongOperand, kNeg), 0U);
  EXPECT_EQ(rewritesBy(wrongShape, kNeg), 0U);
  EXPECT_EQ(rewritesBy(moreNodes, kNeg), 0U);
  EXPECT_EQ(rewritesBy(moreData, kNeg), 0U);
}

TEST(Driver, ValidationNamesThePassThatBrokeTheGraph) {
  const auto erasesWhatIsUsed = [](Rewriter& rewriter) {
    rewriter.model().erase(rewriter.model().mainGraph()->nodes()[0]);
    rewriter.record({"planted"}, {}, {});
  };
  EXPECT_THAT(errorOf([&] { rewritesBy(nullptr, kThreeNoOps, {.run = erasesWhatIsUsed}); }),
              HasSubstr("the pass 'own' broke the graph"));
}

TEST(Driver, RefusesWhatTheTargetCannotRun) {
  const auto makesAbs = [](const Node& node, Patch& patch) {
    return patch.replace(node.output(), patch.op("Abs", {node.input(0)}));
  };
  const auto rewritesFor = [&](std::string_view operators, const Strings& insisted = {}) {
    const Profile target = parseProfile(cat(R"({"operators": )", operators, '}'), "mine");
    return rewritesBy(makesAbs, "graph(x: i32[2]) { y = Neg(x); return y }", {},
                      {.target = &target, .insisted = insisted});
  };
  EXPECT_EQ(rewritesFor(R"("Neg Abs")"), 1U);
  EXPECT_EQ(rewritesFor(R"("Neg")"), 0U);
  EXPECT_EQ(rewritesFor(R"("Relu")"), 0U);
  EXPECT_EQ(rewritesFor(R"("Neg")", {"planted"}), 1U);
  EXPECT_EQ(rewritesFor(R"({"i32": "Neg", "f32": "Abs"})"), 0U);
  EXPECT_EQ(rewritesFor(R"({"f32": "Neg Abs"})"), 1U) << "it ran neither";
}

TEST(Driver, ARefusedPatchImportsNothing) {
  const std::array rules{Rule{"planted", Exactness::Exact, "", "Neg", [](const Node& /*node*/, Patch& patch) {
                                patch.import({"com.example", 1});
                                return false;
                              }}};
  const Pass pass{"own", "", rules};
  const auto model = parseText("graph(x: i32[2]) { y = Neg(x); return y }");
  RewriteLog log;
  runPasses(*model, {{&pass}, {{"default", "", {{&pass}}}}}, {}, log).finish();
  EXPECT_EQ(model->opsetVersion("com.example"), 0);
}

TEST(Driver, StopsAfterSomeRewritesAndSkipsByName) {
  EXPECT_EQ(optimizedText(*parseText(kThreeNoOps), {}, {}, {.stopAfter = 2}),
            canonicalText("graph(x: f32[2]) { c = Identity(x); y = Neg(c); return y }"));
  EXPECT_EQ(optimizedText(*parseText(kThreeNoOps), {"no-ops"}, {"no-op-cast"}),
            canonicalText("graph(x: f32[2]) { b = Cast(x) to=f32; y = Neg(b); return y }"));
  EXPECT_THAT(errorOf([] { optimizedText(*parseText(kThreeNoOps), {"no-opps"}); }),
              HasSubstr("did you mean 'no-ops'?"));
}

TEST(Driver, ExactLeavesRounding) {
  constexpr std::string_view kScales = "graph(x: f32[2]) { a = Mul(x, 3.0); y = Mul(a, 0.1); return y }";
  EXPECT_EQ(optimizedText(*parseText(kScales), {}, {}, {.exact = true}), canonicalText(kScales));
  EXPECT_NE(optimizedText(*parseText(kScales)), canonicalText(kScales));
}

TEST(Driver, ExactLeavesAComputedWeightComputed) {
  constexpr std::string_view kLinear =
      "graph(x: f32[n,2]) { w = Transpose(f32[3,2] random); y = MatMul(x, w); return y }";
  EXPECT_EQ(optimizedText(*parseText(kLinear), {"fold-constants"}, {}, {.exact = true}), canonicalText(kLinear));
  EXPECT_NE(optimizedText(*parseText(kLinear), {"fold-constants"}), canonicalText(kLinear));
}

TEST(Driver, ExactLeavesAnExponentItsShape) {
  constexpr std::string_view kPower = "graph(x: f32[4], p: f32[1]) { e = Expand(p, [4]); y = Pow(x, e); return y }";
  EXPECT_EQ(optimizedText(*parseText(kPower), {}, {}, {.exact = true}), canonicalText(kPower));
  EXPECT_NE(optimizedText(*parseText(kPower)), canonicalText(kPower));
}

TEST(Driver, AKeptNodeStays) {
  const auto model = parseText(kThreeNoOps);
  keepNodes(*model, {"b"});
  EXPECT_EQ(optimizedText(*model), canonicalText("graph(x: f32[2]) { b = Cast(x) to=f32; y = Neg(b); return y }"));
}

TEST(Driver, ANewNodeKnowsItsOriginals) {
  const auto model = parseText(
      "graph(x: f32[1,1,2]) { c = Conv(x, f32[1,1,1] {2}); m = Mul(c, 3.0); a = Add(m, 1.0); y = Exp(a); return y }");
  const Nodes originals = model->mainGraph()->nodes();
  optimizedText(*model);
  EXPECT_THAT(originalNodes(*model, *model->mainGraph()->nodes()[0]),
              ElementsAre(originals[0]->id(), originals[1]->id(), originals[2]->id()));
}

TEST(Driver, OrderingEdgesMoveToTheSurvivors) {
  const auto model = parseText(R"(graph(x: f32[2,3], z: f32[2]) {
    y = Neg(b); b = Transpose(a); a = Transpose(p); p = Abs(x); first = Exp(z); last = Sin(z)
    return last, y, first
  })");
  const auto nodeOf = [&](std::string_view name) { return valueNamed(*model, name)->producer(); };
  model->addOrderingEdge(nodeOf("first"), nodeOf("a"));
  model->addOrderingEdge(nodeOf("b"), nodeOf("last"));
  optimizedText(*model);
  EXPECT_EQ(model->mainGraph()->nodes().size(), 4U);
  EXPECT_THAT(nodeOf("y")->runsAfter(), ElementsAre(nodeOf("first")));
  EXPECT_THAT(nodeOf("last")->runsAfter(), testing::UnorderedElementsAre(nodeOf("first"), nodeOf("p")));
}

constexpr std::string_view kTwoHeads =
    "graph(x: f32[n,2], z: f32[n,2]) { a = Exp(x); b = Neg(a); c = Add(a, z); return b: f32[n,2], c: f32[n,2] }";

TEST(Interface, PruningKeepsExactlyWhatTheOutputsNeed) {
  const auto model = parseText(kTwoHeads);
  extractSubgraph(*model, {}, {"b"});
  EXPECT_EQ(canonicalText(*model), canonicalText("graph(x: f32[n,2]) { a = Exp(x); b = Neg(a); return b }"));
}

TEST(Interface, ACutValueBecomesAnInput) {
  const auto model = parseText(kTwoHeads);
  extractSubgraph(*model, {"a"}, {"c"});
  EXPECT_EQ(canonicalText(*model), canonicalText("graph(z: f32[n,2], a: f32[n,2]) { c = Add(a, z); return c }"));
  EXPECT_THAT(errorOf([&] { extractSubgraph(*model, {}, {"cc"}); }), HasSubstr("no value 'cc'; did you mean 'c'?"));
}

TEST(Interface, FixingANamedSizeFixesItEverywhere) {
  const auto model = parseText(kTwoHeads);
  setInputShape(*model, "x", {{.number = 5}, {}});
  EXPECT_THAT(printText(*model), testing::AllOf(HasSubstr("z: f32[5,2]"), HasSubstr("c: f32[5,2]")));
  EXPECT_THAT(errorOf([&] { setInputShape(*model, "x", {{.number = 5}}); }), HasSubstr("has 2 dimensions, not 1"));
}

TEST(Interface, AnInputTakesOnlyValuesThatFit) {
  const auto model = parseText("graph(k: u8[2], x: u8[2]) { y = Add(x, k); return y }");
  EXPECT_THAT(errorOf([&] { setInputValue(*model, "k", {300}); }), HasSubstr("cannot hold"));
  EXPECT_THAT(errorOf([&] { setInputValue(*model, "k", {1, 2, 3}); }), HasSubstr("3 numbers were given"));
  setInputValue(*model, "k", {7});
  EXPECT_EQ(canonicalText(*model), canonicalText("graph(x: u8[2]) { y = Add(x, u8[2] {7}); return y }"));
}

}  // namespace
}  // namespace netlathe
