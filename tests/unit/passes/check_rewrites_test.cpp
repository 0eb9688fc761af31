#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "rewrite/pass_manager.h"
#include "rewrite/patch.h"
#include "support/text.h"

namespace netlathe {
namespace {

using testing::HasSubstr;

bool dropPlantedNode(const Node& node, Patch& patch) { return patch.replace(node.output(), node.input(0)); }

bool multiplyByReciprocal(const Node& node, Patch& patch) {
  Value* factor = patch.scalar(ElementType::Float32, 1 / *node.input(1)->scalar());
  return patch.replace(node.output(), patch.op("Mul", {node.input(0), factor}));
}

constexpr std::array kPlantedRules{
    Rule{"drop", Exactness::Exact, "", "Abs Transpose Gather", dropPlantedNode},
    Rule{"drop-roughly", Exactness::Rounding, "", "Mul", dropPlantedNode},
    Rule{"invert", Exactness::Rounding, "", "Div", multiplyByReciprocal},
    Rule{"invert-exactly", Exactness::Exact, "", "Div", multiplyByReciprocal},
};
constexpr Pass kPlantedPass{"planted", "", kPlantedRules};

/// `body` computes `b` from `x`.
CheckRecord checkPlanted(const std::string& rule, const std::string& inputs, const std::string& body) {
  const auto model = parseText("graph(" + inputs + ") { " + body + "; y = Neg(b); return y }");
  const PassCatalogue catalogue{{&kPlantedPass}, {{"default", "", {{&kPlantedPass}}}}};
  RewriteLog log;
  runPasses(*model, catalogue, {.passes = {rule}, .settings = {.checkRewrites = true}}, log).finish();
  return log.checks;
}

TEST(CheckRewrites, NamesAWrongRuleAndItsNode) {
  const std::array<std::array<std::string, 4>, 6> cases{{
      {"drop", "x: f32[n,3]", "b = Abs(x)", "Abs"},
      {"drop", "x: i64[n,m]", "a = Neg(x); b = Abs(a)", "Abs"},
      {"drop", "x: f32[n,n]", "b = Transpose(x)", "Transpose"},
      {"drop", "x: f32[n], i: i64[n]", "b = Gather(x, i)", "Gather"},
      {"drop-roughly", "x: f32[n]", "b = Mul(x, f32[] {1.001})", "Mul"},
      {"invert-exactly", "x: f32[n,9]", "b = Div(x, f32[] {3})", "Div"},
  }};
  for (const auto& each : cases) {
    EXPECT_THAT(errorOf([&] { checkPlanted(each[0], each[1], each[2]); }),
                HasSubstr("the rule '" + each[0] + "' changes the result of " + each[3]));
  }
}

TEST(CheckRewrites, AllowsRounding) {
  EXPECT_EQ(checkPlanted("invert", "x: f32[n,9]", "b = Div(x, f32[] {3})").checked, 1U);
}

TEST(CheckRewrites, LooksAtHowOperandsWereComputed) {
  EXPECT_EQ(checkPlanted("drop", "x: f32[n,3]", "r = Relu(x); a = Sqrt(r); b = Abs(a)").checked, 1U);
}

TEST(CheckRewrites, CountsWhatIsTooLarge) {
  const CheckRecord record = checkPlanted("drop", "x: f32[100000,100000]", "b = Abs(x)");
  EXPECT_EQ(record.checked, 0U);
  EXPECT_THAT(record.uncheckedByReason, testing::ElementsAre(testing::Pair("its tensors are too large", 1U)));
}

}  // namespace
}  // namespace netlathe
