#include "analysis/inference.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/shape_inputs.h"
#include "base/text.h"
#include "support/text.h"

namespace netlathe {
namespace {

std::unique_ptr<Model> inferredModel(std::string_view text) {
  std::unique_ptr<Model> model = parseText(text);
  inferModel(*model);
  return model;
}

/// With "#" for each size that depends on data.
std::string inferredTypeText(const Model& model, std::string_view name) {
  const Type& type = valueNamed(model, name)->type;
  if (!type.shape) return type.toString();
  std::vector<std::string> sizes;
  for (const Dim size : *type.shape) sizes.push_back(size.dependsOnData() ? "#" : size.toString());
  return cat(elementName(type.element), '[', join(sizes, ","), ']');
}

Dim inferredSize(const Model& model, std::string_view name, size_t axis = 0) {
  return valueNamed(model, name)->shape()->at(axis);
}

struct InferenceCase {
  std::string_view typeOfY;
  std::string_view text;
};

constexpr InferenceCase kInferenceCases[] = {
    {"f32[n*s,12]", "graph(x: f32[n,s,3,4]) { y = Reshape(x, [-1, 12]); return y }"},
    {"f32[#,#]", "graph(x: f32[n,4], t: i64[2]) { y = Reshape(x, t); return y }"},
    {"f32[#]", "graph(x: f32[4], t: i64[1] = i64[1] {4}) { y = Reshape(x, t); return y }"},
    {"f32[min(n, 3)]", "graph(x: f32[n]) { y = Slice(x, [0], [3]); return y }"},
    {"f32[n]", "graph(x: f32[n]) { y = Slice(x, [0], [9223372036854775807]); return y }"},
    {"f32[#]", "graph(x: f32[5]) { y = Slice(x, [3], [9223372036854775807], [0], [-1]); return y }"},
    {"f32[n,5,3]", "graph(x: f32[n,1,3]) { y = Expand(x, [5, 1]); return y }"},
    {"f32", "graph(x: f32[n,1,3]) { y = Squeeze(x); return y }"},
    {"f32[#]", "graph(x: f32[2]) { y = Pad(x, [-3, -3]); return y }"},
    // Declarations give element types where no rule does, and never sizes.
    {"f32[n]", "graph(x: f32[n]) { a = Neg(x); declare a: f32[7]; y = Neg(a); return y: f32[7] }"},
    {"f16", "graph(x: f32[n]) { a = custom.Op(x); declare a: f16[7]; y = Neg(a); return y }"},
    // A hash of a size wraps around, and so may arithmetic on data.
    {"f32[#]", R"(graph(x: f32[n]) { s = Shape(x); a = Mul(s, [4611686018427387904])
       b = Div(a, [4611686018427387904]); y = ConstantOfShape(b); return y })"},
    {"f32[#]", "graph(t: i64[1]) { a = Add(t, [1]); b = Sub(a, t); y = ConstantOfShape(b); return y }"},
    {"f32[#]",
     "graph(x: f32[n]) { s = Shape(x); a = Cast(s) to=i8; b = Cast(a) to=i64; y = ConstantOfShape(b); return y }"},
    // Floats are followed while they are exact.
    {"f32[floor(min(n, 900)/3)]", R"(graph(x: f32[n]) { p = Slice(x, [0], [900]); s = Shape(p); a = Cast(s) to=f32
       b = Div(a, 3.0); c = Cast(b) to=i64; y = ConstantOfShape(c); return y })"},
    {"f32[#]", R"(graph(x: f32[n]) { s = Shape(x); a = Cast(s) to=f32; b = Div(a, 3.0)
       c = Cast(b) to=i64; y = ConstantOfShape(c); return y })"},
    {"f32[#]", R"(graph(x: f32[n]) { s = Shape(x); a = Cast(s) to=f32; b = Div(a, 3.0); m = Mul(b, 3.0)
       c = Cast(m) to=i64; y = ConstantOfShape(c); return y })"},
    {"f32[#]", R"(graph(x: f32[n]) { s = Shape(x); a = Cast(s) to=f32; b = Mul(a, 0.1)
       c = Cast(b) to=i64; y = ConstantOfShape(c); return y })"},
    {"f32[#]",
     "graph(x: f32[n]) { s = Shape(x); a = Cast(s) to=f16; c = Cast(a) to=i64; y = ConstantOfShape(c); return y }"},
    // A causal mask that is cut from a table.
    {"f32[s,s + p]", R"(graph(q: f32[s], past: f32[p]) { table = f32[8,8] {1}
       a = Shape(q); b = Shape(past); k = Add(a, b); t = Concat(a, k) axis=0; scores = ConstantOfShape(t)
       rows = Slice(table, b, k, [0]); mask = Slice(rows, [0], k, [1]); y = Add(scores, mask); return y })"},
    // The branch that is not taken makes no sense.
    {"f32[n]", R"(graph(x: f32[n]) { y = If(bool[] {0})
       then_branch=graph() { a = Squeeze(x, [5]); return a } else_branch=graph() { b = Neg(x); return b }; return y })"},
    {"f32[#,4]", R"(graph(x: f32[n,4], c: bool[]) { y = If(c)
       then_branch=graph() { a = Tile(x, [2, 1]); return a } else_branch=graph() { b = Neg(x); return b }; return y })"},
    {"f32[n,#]", R"(graph(x: f32[n,4], m: i64[]) { y = Loop(m, _, x)
       body=graph(i: i64[], c: bool[], v: f32[n,4]) { w = Concat(v, v) axis=1; return c, w }; return y })"},
    {"f32", R"(graph(x: f32[n], m: i64[]) { y = Loop(m, _, x)
       body=graph(i: i64[], c: bool[], v: f32) { w = Unsqueeze(v, [0]); return c, w }; return y })"},
    {"f32[3,n]", R"(graph(x: f32[n]) { y = Loop(3, _)
       body=graph(i: i64[], c: bool[]) { w = Neg(x); return c, w }; return y })"},
    {"f32[4,n]", R"(graph(x: f32[n,4]) { y = local.Turn(x) order=[1,0]; return y }
       function local.Turn(v) order { r = Transpose(v) perm=$order:ints; return r })"},
    {"?", "graph(x: f32[n]) { y = local.Again(x); return y } function local.Again(v) { r = local.Again(v); return r }"},
};

TEST(Inference, GivesTheseTypes) {
  for (const auto& [type, text] : kInferenceCases) EXPECT_EQ(inferredTypeText(*inferredModel(text), "y"), type) << text;
}

TEST(Inference, OnlyRealNamesMakeInputSizesEqual) {
  const auto model =
      inferredModel(R"(graph(a: f32[n,?,"?","-1","","n + 1"], b: f32[n,?,"?","-1","",a_dim1]) { return a })");
  EXPECT_TRUE(inferredSize(*model, "a") == inferredSize(*model, "b"));
  for (size_t axis = 1; axis < 6; ++axis)
    EXPECT_FALSE(inferredSize(*model, "a", axis) == inferredSize(*model, "b", axis));
  EXPECT_FALSE(inferredSize(*model, "a", 5) == inferredSize(*model, "a") + 1);
  EXPECT_FALSE(inferredSize(*model, "a", 1) == inferredSize(*model, "b", 5));

  model->distrustDimNames = true;
  inferModel(*model);
  EXPECT_FALSE(inferredSize(*model, "a") == inferredSize(*model, "b"));
  model->trustedDimNames = {"n"};
  inferModel(*model);
  EXPECT_TRUE(inferredSize(*model, "a") == inferredSize(*model, "b"));
}

TEST(Inference, AProofOfEqualSizesGoesWithItsNodeWhenTheModelIsReadAgain) {
  const auto model = inferredModel("graph(a: f32[n,2], b: f32[m,3]) { j = Concat(a, b) axis=1; return a, b }");
  EXPECT_TRUE(inferredSize(*model, "a") == inferredSize(*model, "b"));
  model->erase(valueNamed(*model, "j")->producer());
  inferModel(*model);
  EXPECT_FALSE(inferredSize(*model, "a") == inferredSize(*model, "b"));
}

TEST(Inference, ADataSizeIsBoundedAndStaysTheSame) {
  const auto model = inferredModel("graph(x: f32[2,3]) { y = NonZero(x); return y }");
  const Dim count = inferredSize(*model, "y", 1);
  EXPECT_EQ(count.bounds().max, 6);
  inferNode(*model, valueNamed(*model, "y")->producer());
  EXPECT_TRUE(inferredSize(*model, "y", 1) == count);
}

TEST(Inference, SymbolsStayInsideBodies) {
  const auto model = inferredModel(R"(graph(x: f32[n], z: f32[n]) {
      a = local.Find(x); b = local.Find(z)
      y = Loop(3, _) body=graph(i: i64[], c: bool[]) { inner = NonZero(x); return c, inner }
      return a, b, y }
    function local.Find(v) { r = NonZero(v); return r })");
  EXPECT_FALSE(inferredSize(*model, "a", 1) == inferredSize(*model, "b", 1));
  EXPECT_FALSE(inferredSize(*model, "y", 2) == inferredSize(*model, "inner", 1));
  EXPECT_EQ(inferredTypeText(*model, "r"), "?");
}

TEST(Inference, OnlyNodesThatAlwaysRunNarrowSizes) {
  const auto model = inferredModel(R"(graph(x: f32[n], z: f32[m], c: bool[]) {
    a = Pad(x, [-2, 0])
    y = If(c) then_branch=graph() { b = Pad(z, [-2, 0]); return b } else_branch=graph() { return x }
    return a, y })");
  EXPECT_EQ(inferredSize(*model, "x").bounds().min, 2);
  EXPECT_EQ(inferredSize(*model, "z").bounds().min, 0);
}

TEST(Inference, AKeptNodeHidesItsContents) {
  const auto model = parseText("graph(x: f32[2,3]) { s = Shape(x); y = ConstantOfShape(s); return y }");
  valueNamed(*model, "s")->producer()->kept = true;
  inferModel(*model);
  EXPECT_EQ(inferredTypeText(*model, "y"), "f32[#,#]");
}

TEST(Inference, WorkIsBoundedInNestedLoopsAndCalls) {
  constexpr int kDepth = 28;
  std::string body = cat("v", kDepth, " = Concat(u", kDepth, ", x) axis=0");
  std::string functions = cat("function local.F", kDepth, "(v) { r = Neg(v); return r }\n");
  for (int level = kDepth; level > 0; --level) {
    body = cat("v", level - 1, " = Loop(m, _, u", level - 1, ") body=graph(i", level, ": i64[], c", level,
               ": bool[], u", level, ": f32) { ", body, "; return c", level, ", v", level, " }");
    functions +=
        cat("function local.F", level - 1, "(v) { a = local.F", level, "(v); r = local.F", level, "(a); return r }\n");
  }
  const auto model = inferredModel(
      cat("graph(x: f32[2], u0: f32[2], m: i64[]) { y = local.F0(x); ", body, "; return v0, y }\n", functions));
  EXPECT_EQ(inferredTypeText(*model, "v0"), "f32");
}

TEST(ShapeInputs, TellsSizesFromValues) {
  const auto model =
      inferredModel(R"(graph(image: f32[n,4], target: i64[2], mask: f32[8], bias: f32[8], unused: f32[k]) {
    twice = Mul(target, [2, 1]); a = Reshape(image, twice); b = Neg(image)
    positive = Relu(mask); c = NonZero(positive); d = Add(bias, mask)
    return a, b, c, d })");
  std::vector<std::string> roles;
  for (const ShapeInput& role : findShapeInputs(*model)) {
    roles.push_back(cat(role.input->name, role.sizesDecide ? " sizes" : "", role.valuesDecide ? " values" : ""));
  }
  EXPECT_THAT(roles, testing::ElementsAre("image sizes", "target values", "mask values", "bias", "unused"));
}

}  // namespace
}  // namespace netlathe
