#include "analysis/evaluator.h"

#include <gmock/gmock.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/inference.h"
#include "support/text.h"

namespace netlathe {
namespace {

using testing::HasSubstr;

Ints evaluatedInts(std::string_view text, const std::vector<Datum>& inputs = {}) {
  return evaluateModel(*parseText(text), inputs).at(0).array->toInts();
}

std::string reasonToDecline(std::string_view text, const EvalLimits& limits = {}) {
  try {
    evaluateModel(*parseText(text), {}, limits);
  } catch (const Declined& declined) {
    return declined.what();
  }
  return "not declined";
}

TEST(Evaluator, RunsUnsortedNodesAndCaptures) {
  EXPECT_EQ(evaluatedInts(R"(graph() {
    y = If(c) then_branch=graph() { t = Add(a, k); return t } else_branch=graph() { return k }
    a = Neg(n)
    n = Mul(k, k)
    k = i64[2] {2, 3}
    c = bool[] {1}
    return y
  })"),
            (Ints{-2, -6}));
}

TEST(Evaluator, AnInputFallsBackOnItsDefault) {
  constexpr std::string_view kText = "graph(x: i64[1] = i64[1] {4}) { y = Neg(x); return y }";
  EXPECT_EQ(evaluatedInts(kText, {Datum{}}), Ints{-4});
  EXPECT_EQ(evaluatedInts(kText, {Datum::tensor(parseTensor("i64[1] {9}")->load())}), Ints{-9});
}

TEST(Evaluator, PassesAttributesThroughNestedCalls) {
  EXPECT_EQ(evaluatedInts(R"(opset 18
    opset local 1
    graph() { x = f32[1] {-1}; a = local.Outer(x) slope=3.0; y = local.Outer(a); return y }
    function local.Outer(p) slope { opset 18; opset local 1; q = local.Inner(p) factor=$slope:float; return q }
    function local.Inner(p, high) factor=5.0 {
      opset 18
      q = LeakyRelu(p) alpha=$factor:float
      r = Clip(q, _, high)
      return r
    })"),
            Ints{-15});
}

TEST(Evaluator, DeclinesByName) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a = i32[] {1}; b = i32[] {0}; y = Div(a, b)", "division by zero"},
      {"a = i32[] {-2147483648}; b = i32[] {-1}; y = Mod(a, b)", "overflows"},
      {"a = f32[] {256}; y = Cast(a) to=u8", "no agreed value"},
      {"a = f64[] {1.0004882821813226}; y = Cast(a) to=f16", "round twice"},
      {"a = f32[2] {1, nan}; y = ReduceMax(a)", "NaN"},
      {"a = f32[0] {}; y = ReduceMean(a)", "mean of nothing"},
      {"a = i32[2] {2147483647, 1}; y = ReduceSum(a)", "this large"},
      {"a = f32[] {inf}; y = Clip(a)", "omitted bound"},
      {"a = f32[] {1}; b = i32[] {1}; y = Add(a, b)", "mixes f32 and i32"},
      {"a = f32[2] {1, 2}; b = f32[3] {1, 2, 3}; y = Add(a, b)", "do not broadcast"},
      {"a = i32[] {1}; y = Exp(a)", "does not allow i32"},
      {"a = f32[] {1}; y = Add(a)", "signature"},
      {"a = f32[] {0.5}; t = bool[] {1}; y = Dropout(a, a, t)", "random"},
      {"y = RandomNormal() shape=[1]", "no kernel"},
  };
  for (const auto& [body, reason] : cases) {
    const size_t start = body.rfind("y = ") + 4;
    EXPECT_THAT(reasonToDecline(cat("graph() { ", body, "; return y }")),
                testing::AllOf(testing::StartsWith(body.substr(start, body.find('(') - start)), HasSubstr(reason)));
  }
}

TEST(Evaluator, DeclinesCyclesAndRecursion) {
  EXPECT_THAT(reasonToDecline("graph() { a = Neg(y); y = Neg(a); return y }"), HasSubstr("cycle"));
  EXPECT_THAT(reasonToDecline("graph() { y = local.F(); return y }\nfunction local.F() { q = local.F(); return q }"),
              HasSubstr("calls itself"));
}

TEST(Evaluator, KeepsToItsLimits) {
  EXPECT_THAT(reasonToDecline("graph() { a = i8[2,1] {1, 2}; b = i8[2] {1, 2}; y = Add(a, b); return y }",
                              {.resultElements = 3}),
              HasSubstr("beyond the limits"));
  EXPECT_THAT(reasonToDecline(R"(graph() {
    c = bool[] {1}
    y = Loop(_, c, c) body=graph(i: i64[], go: bool[], v: bool[]) { return go, v }
    return y
  })",
                              {.steps = 100000}),
              HasSubstr("more steps"));
}

TEST(Evaluator, FreesAValueAfterItsLastUseAndLetsAHookReplaceOne) {
  const auto model = parseText("graph() { k = i64[] {1}; a = Neg(k); b = Abs(a); y = Add(b, b); return y }");
  std::weak_ptr<const Array> first;
  const auto hook = [&](const Node& node, std::span<Datum> results) {
    if (node.is("Neg")) first = results[0].array;
    if (node.is("Abs")) results[0] = Datum::tensor(parseTensor("i64[] {21}")->load());
    EXPECT_EQ(first.expired(), node.is("Add"));
  };
  EXPECT_EQ(evaluateModel(*model, {}, {}, {.after = hook})[0].array->toInts(), Ints{42});
}

/// Checks the contents that inference gives `y`, where `s` holds the symbols [n, m] and `k` is [-3, 2].
void expectContentsMatchEvaluation(const std::string& body) {
  const auto model =
      parseText(cat("graph(x: f32[n,m]) { s = Shape(x); k = i64[2] {-3, 2}; z = i64[] {0}; ", body, "; return y }"));
  inferModel(*model);
  const std::optional<Dims>& contents = valueNamed(*model, "y")->contents;
  ASSERT_TRUE(contents) << body;
  const Dims& symbols = *valueNamed(*model, "x")->shape();
  for (const Ints& sizes : {Ints{0, 1}, Ints{1, 0}, Ints{7, 5}, Ints{2, 9}}) {
    const std::vector inputs{Datum::tensor(Array(ElementType::Float32, sizes))};
    std::vector<std::optional<int64_t>> predicted;
    for (const Dim element : *contents) {
      predicted.push_back(substitute(element, [&](Dim symbol) -> std::optional<int64_t> {
        if (symbol != symbols[0] && symbol != symbols[1]) return std::nullopt;
        return sizes[symbol == symbols[0] ? 0 : 1];
      }));
    }
    EXPECT_THAT(predicted, testing::ElementsAreArray(evaluateModel(*model, inputs)[0].array->toInts())) << body;
  }
}

TEST(SymbolicArithmetic, AgreesWithTheKernels) {
  for (const char* body : {
           "c = i64[2,1] {1, 5}; y = Add(s, c)",
           "d = Sub(k, s); y = Div(d, k)",
           "d = Sub(k, s); y = Mod(d, k)",
           "y = Mod(s, k) fmod=1",
           "d = Add(s, k); y = Abs(d)",
           "d = Add(s, k); y = Sign(d)",
           "d = Add(s, k); y = Relu(d)",
           "d = Neg(s); y = Max(d, k, d)",
           "y = Min(s, k)",
           "two = i64[] {2}; y = Pow(s, two)",
           "high = i64[] {4}; d = Add(s, k); y = Clip(d, z, high)",
           "none = i64[] {-1}; e = Equal(s, none); y = Where(e, k, s)",
           "e = Greater(s, k); y = Where(e, s, s)",
           "e = Less(s, z); u = Less(s, k); a = And(e, u); y = Not(a)",
           "e = GreaterOrEqual(s, z); u = Less(s, k); a = Or(u, e); y = Cast(a) to=i32",
           "one = i64[] {1}; d = Add(s, one); y = Cast(d) to=bool",
           "y = ReduceProd(s)",
           "y = ReduceMax(s) keepdims=0",
           "c = i64[2,1] {1, 5}; p = Mul(s, c); a = i64[1] {-2}; y = ReduceSum(p, a)",
           "y = CumSum(s, z) exclusive=1 reverse=1",
       }) {
    expectContentsMatchEvaluation(body);
  }
}

TEST(SymbolicArithmetic, ClaimsNothingThatDependsOnASize) {
  for (const char* body : {"y = Equal(s, z)", "y = Greater(s, z)", "y = Cast(s) to=bool", "y = Div(s, z)"}) {
    const auto model = parseText(cat("graph(x: f32[n]) { s = Shape(x); z = i64[] {0}; ", body, "; return y }"));
    inferModel(*model);
    EXPECT_EQ(valueNamed(*model, "y")->ints(), std::nullopt) << body;
  }
}

TEST(SymbolicArithmetic, SurvivesOperandsThatDoNotBroadcast) {
  const auto model = parseText("graph() { c = bool[0] {}; k = i64[2] {1, 2}; y = Where(c, k, k); return y }");
  inferModel(*model);
  EXPECT_EQ(valueNamed(*model, "y")->element(), ElementType::Int64);
}

TEST(Recipes, GiveWhatTheKernelsGive) {
  for (const char* body : {
           "w = f32[2,2] {0.1, 2, 3, -4}; f = f32[1,2,1] {0.3, 7}; y = Mul(f, w)",
           "w = f32[3] {0.1, 70000, -0}; y = Cast(w) to=f16",
           "w = i8[2,2] {1, 2, 3, -4}; s = f32[2] {0.1, 7}; z = i8[2] {1, -1}; y = DequantizeLinear(w, s, z) axis=0",
           "w = i4[1,4] {1, 2, 3, -4}; s = f16[1,2] {0.1, 7}; y = DequantizeLinear(w, s) block_size=2",
       }) {
    const auto model = parseText(cat("opset 21\ngraph() { ", body, "; return y }"));
    const Node& node = *valueNamed(*model, "y")->producer();
    const TensorRef lazy = node.op().definition->recipe(node);
    ASSERT_TRUE(lazy) << body;
    EXPECT_EQ(lazy->load(), *evaluateModel(*model, {})[0].array) << body;
  }
}

}  // namespace
}  // namespace netlathe
