#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "ir/verifier.h"
#include "samples.h"
#include "support/text.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

using ::testing::HasSubstr;
using TextPairs = std::vector<std::pair<std::string, std::string>>;

TEST(TextForm, PrintsWhatItRead) { EXPECT_EQ(printText(*parseText(kEverything)), kEverything); }

TEST(TextForm, FillsInTheHeader) {
  const auto model = parseText("opset ai.onnx.ml 3; graph(x) { y = com.microsoft.Gelu(x); return y }");
  EXPECT_EQ(model->header.irVersion, 10);
  EXPECT_EQ(model->opsetVersion(), 21);
  EXPECT_EQ(model->opsetVersion("ai.onnx.ml"), 3);
  EXPECT_EQ(model->opsetVersion("com.microsoft"), 1);
  EXPECT_EQ(valueNamed(*model, "y")->producer()->op().type, "Gelu");
  EXPECT_EQ(parseText(printText(*parseText("exact; graph() { return }")))->header.opsets.size(), 0U);
}

TEST(TextForm, SpellingsOfOneGraph) {
  const TextPairs pairs{
      {"y = F(x, [0, -1], 3, 0.5, [1, 2.5])", "y = F(x, i64[2] {0, -1}, i64[] {3}, f32[] {0.5}, f32[2] {1, 2.5})"},
      {"w = f32[3] {2}; y = F(w, w)", "y = F(f32[3] {2, 2, 2}, f32[3] {2})"},
      {"literal_0 = 1; y = F(2, literal_0)", "y = F(2, 1)"},
      {"y = F(a, b); b = G(x); a = H(x)", "p = H(x); q = G(x); y = F(p, q) @name(n)"},
      {"y = F(x) to=f32 b=[1,2.0]", "y = F(x) b=[1.0,2.0] to=1"},
      {"y = F(x) a=1 // one\r\n  b=2\r\n c = 3\n", "y = F(x) a=1 b=2; unused = 3"},
      {"a=F(x)\ny=G(a,\n bool[2] {true, false})", "a = F(x); y = G(a, bool[2] {1, 0})"},
      {"c = 1; y = F(x) g=graph(i) { return i, c }", "y = F(x) g=graph(j: i64[]) { return j, 1 }"},
  };
  for (const auto& [first, second] : pairs) {
    const std::string text = canonicalText(cat("\xef\xbb\xbfgraph(x: f32[2]) { ", first, "; return y: f32[2] }"));
    EXPECT_EQ(text, canonicalText(cat("opset 13\ngraph(x: f32[2]) { ", second, "; return y }"))) << first;
    EXPECT_EQ(canonicalText(text), text);
  }
}

TEST(TextForm, CanonicalTextTellsGraphsApart) {
  const TextPairs pairs{
      {"y = F(x, 0.0)", "y = F(x, -0.0)"},
      {"y = F(x)", "y = F(x); dead = G(x)"},
      {"y = F(x)", "y = F(x); unused = 1"},
      {"a = G(x); y = F(a, a)", "a = G(x); b = G(x); y = F(a, b)"},
      {"y = F(x) a=1", "y = F(x) a=1.0"},
      {"a = G(x); y = F(x)", "a = G(x); y = F(x) @after(a)"},
      {"y = F(f32[40,40] random)", "_ = f32[] random; y = F(f32[40,40] random)"},
  };
  for (const auto& [first, second] : pairs) {
    EXPECT_NE(canonicalText(cat("graph(x) { ", first, "; return y }")),
              canonicalText(cat("graph(x) { ", second, "; return y }")));
  }
}

TEST(TextForm, RandomWeightsRepeatAndStayInRange) {
  const TensorRef weights = parseTensor("f16[50,50] random");
  EXPECT_TRUE(sameTensor(*weights, *parseTensor("f16[50,50] random")));
  const std::vector<double> numbers = weights->load().toDoubles();
  EXPECT_THAT(std::ranges::min(numbers), testing::AllOf(testing::Gt(-1), testing::Lt(-0.9)));
  EXPECT_THAT(std::ranges::max(numbers), testing::AllOf(testing::Gt(0.9), testing::Lt(1)));
}

TEST(TextForm, LeavesBrokenGraphsToTheVerifier) {
  for (const char* body : {"y = Relu(nowhere)", "a = Relu(y); y = Relu(a)", "y = Relu(x); y = Neg(x)"}) {
    EXPECT_TRUE(findFault(*parseText(cat("graph(x: f32[2]) { ", body, "; return y }")))) << body;
  }
}

TEST(TextForm, NamesValuesThatLackAUsableName) {
  const auto model = parseText(R"(graph(x) {
    a = F(x); b = G(a); c = H(b)
    y = If(c) g=graph() { inner = Neg(a); sum = Add(inner, a); return sum }
    return y })");
  const std::string before = canonicalText(*model);
  for (const char* name : {"a", "b", "inner"}) valueNamed(*model, name)->name = "y2";
  valueNamed(*model, "c")->name.clear();
  EXPECT_EQ(canonicalText(printText(*model)), before);
}

TEST(TextForm, ErrorsNameThePlaceAndTheCause) {
  std::string nested = "graph() {";
  for (int i = 0; i < 5000; ++i) nested += " F() g=graph() {";
  const TextPairs cases{
      {"", "line 1, column 1: expected 'graph' but found the end of the text"},
      {"graph(x) {\n  y = Relu(x\n  return y }", "line 3, column 3: expected ',' or ')' but found 'return'"},
      {"graph(x: f33[2]) {}", "line 1, column 10: expected a type such as f32 but found 'f33'"},
      {"graph() { w = f32[3] {1, 2} }", "f32[3] needs 3 elements but has 2"},
      {"graph() { w = u8[] {256} }", "'256' is not a value of type u8"},
      {"graph() { w = f32[] {1.2.3} }", "'1.2.3' is not a number"},
      {"graph() { w = f32[-1] {} }", "negative or too large"},
      {"graph() { w = f32[1000000,1000000] random }", "more than 32 MiB of memory"},
      {"graph() { w = string[1000000000] {\"a\"} }", "more than 32 MiB of memory"},
      {"graph() { w = f32[2] base64(\"AAAA\") }", "needs 8 bytes but has 3"},
      {"graph() { w = u8[3] base64(\"AA!A\") }", "'!' is not a digit of base64"},
      {"graph(\"x) {}", "column 7: the string has no closing quote"},
      {"graph(\"\\q\") {}", "the escape '\\q' is unknown"},
      {"graph() { F() a=[1,\"b\"] }", "of one kind"},
      {"graph() { F() @after(nothing) }", "'nothing', which is no node"},
      {"graph() { F() @after(1) }", "which its graph does not have"},
      {"dialect other; graph() {}", "the dialect 'other' is unknown"},
      {nested, "nested more than 32 deep"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(errorOf([&] { parseText(text); }), HasSubstr(message));
}

}  // namespace
}  // namespace netlathe
