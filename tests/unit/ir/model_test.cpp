#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "ir/clone.h"
#include "ir/names.h"
#include "ir/traversal.h"
#include "ir/verifier.h"
#include "support/text.h"

namespace netlathe {
namespace {

using testing::HasSubstr;

constexpr std::string_view kBranching = R"(graph(x: f32[2], c: bool[]) {
  y = If(c) then_branch=graph() { t = Abs(a); return t } else_branch=graph() { e = Exp(x); return e }
  a = Neg(x)
  return y, a
})";

std::string faultOf(std::string_view text) { return findFault(*parseText(text)).value_or("none"); }

TEST(Uses, IncludeOutputsAndCaptures) {
  const auto model = parseText(kBranching);
  Value* a = valueNamed(*model, "a");
  EXPECT_EQ(a->uses().size(), 2U);
  EXPECT_TRUE(a->isOutput());
  model->erase(valueNamed(*model, "y")->producer());
  EXPECT_TRUE(a->hasOneUse());
  EXPECT_TRUE(valueNamed(*model, "x")->hasOneUse());
}

TEST(Sorting, PutsWhatASubgraphReadsBeforeIt) {
  const auto model = parseText(kBranching);
  EXPECT_EQ(sortNodes(*model, model->mainGraph()), nullptr);
  EXPECT_EQ(model->mainGraph()->nodes()[0], valueNamed(*model, "a")->producer());
}

TEST(Sorting, FollowsOrderingEdgesThroughAnErasedNode) {
  const auto model = parseText("graph(x: f32[2]) { a = Neg(x); b = Abs(x); c = Exp(x); return a, c }");
  const Nodes nodes = model->mainGraph()->nodes();
  model->addOrderingEdge(nodes[2], nodes[1]);
  model->addOrderingEdge(nodes[1], nodes[0]);
  model->erase(nodes[1]);
  sortNodes(*model, model->mainGraph());
  EXPECT_EQ(model->mainGraph()->nodes(), (Nodes{nodes[2], nodes[0]}));
}

TEST(Sorting, IsNeededAgainAfterAChangeOfOperandsOrCaptures) {
  const auto model =
      parseText(cat("graph(x: f32[2], c: bool[]) { y = If(c) then_branch=graph() { t = Abs(x); return t }",
                    " else_branch=graph() { e = Exp(x); return e }; a = Neg(x); b = Sin(x); return y }"));
  Graph* graph = model->mainGraph();
  const Nodes nodes = graph->nodes();
  sortNodes(*model, graph);
  model->setInput(nodes[1], 0, nodes[2]->output());
  sortNodes(*model, graph);
  EXPECT_EQ(graph->nodes(), (Nodes{nodes[0], nodes[2], nodes[1]}));
  model->addOutput(nodes[0]->subgraphs()[0], nodes[2]->output());
  sortNodes(*model, graph);
  EXPECT_EQ(graph->nodes(), (Nodes{nodes[2], nodes[0], nodes[1]}));
  model->setInput(valueNamed(*model, "e")->producer(), 0, nodes[1]->output());
  sortNodes(*model, graph);
  EXPECT_EQ(graph->nodes(), (Nodes{nodes[2], nodes[1], nodes[0]}));
}

TEST(Sorting, NeedsNoStackForALongChain) {
  constexpr int kLength = 30000;
  std::string text = "graph(v0: f32[2]) {\n";
  for (int index = kLength; index > 0; --index) text += cat("v", index, " = Neg(v", index - 1, ")\n");
  const auto model = parseText(cat(text, "return v", kLength, " }"));
  sortNodes(*model, model->mainGraph());
  EXPECT_EQ(model->mainGraph()->nodes()[0]->output()->name, "v1");
}

TEST(Verifier, NamesTheCause) {
  EXPECT_EQ(faultOf(kBranching), "none");
  EXPECT_THAT(faultOf("graph(x: f32[2]) { y = Add(x, w); return y }"), HasSubstr("undefined value 'w'"));
  EXPECT_THAT(faultOf("graph(x: f32[2]) { return y }"), HasSubstr("output 'y' is undefined"));
  EXPECT_THAT(faultOf("graph(x: f32[2]) { a = Add(x, y); y = Neg(a); return y }"), HasSubstr("cycle"));
  EXPECT_THAT(faultOf("graph(x: f32[2]) { y = Neg(x); y = Abs(x); return y }"), HasSubstr("'y' is defined twice"));
  EXPECT_THAT(
      faultOf("graph(x: f32[2]) { y = local.F(x); return y }\nfunction local.F(v) { r = local.F(v); return r }"),
      HasSubstr("'F' calls itself"));
}

TEST(Signatures, ANodeThatDoesNotFitIsOpaque) {
  const auto model = parseText(R"(graph(x: f32[2]) {
    a = Add(x); b = Neg(x) axis=1; c = Cast(x); d = Concat(x) axis=0.5; e = Add(x, x)
    return a, b, c, d, e
  })");
  for (const Node* node : model->mainGraph()->nodes()) EXPECT_EQ(node->isOpaque(), node->output()->name != "e");
}

TEST(Names, TheInterfaceWinsAClash) {
  const auto model = parseText("graph(x: f32[2]) { a = Neg(x); b = Abs(a); y = Exp(b); return y }");
  Value* a = valueNamed(*model, "a");
  Value* b = valueNamed(*model, "b");
  a->name = "y";
  b->name.clear();
  assignNames(*model);
  EXPECT_EQ(model->mainGraph()->outputs()[0]->name, "y");
  EXPECT_EQ(a->name, "y_1");
  EXPECT_EQ(b->name, "Abs_1");
}

TEST(Cloning, GivesAnEqualModelOfItsOwn) {
  const auto model = parseText(kBranching);
  const std::string text = printText(*model);
  const auto copy = cloneModel(*model);
  model->erase(valueNamed(*model, "y")->producer());
  EXPECT_EQ(printText(*copy), text);
}

TEST(Text, NamesCannotControlATerminal) { EXPECT_EQ(quote("a\x1b[2J\xff\xc3\xa9"), "'a\\x1b[2J\\xff\xc3\xa9'"); }

}  // namespace
}  // namespace netlathe
