#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "api/session.h"
#include "api/target.h"
#include "formats/text/text_form.h"
#include "plan/plan_options.h"
#include "support/text.h"

namespace netlathe {
namespace {

std::string spelledShapes(std::string_view text) {
  Strings shapes;
  for (const Assignment& assignment : parseAssignments(text)) {
    Strings sizes;
    for (const DeclaredDim& size : sizesOf(assignment)) {
      sizes.push_back(size.number ? cat(*size.number) : size.name.value_or("?"));
    }
    shapes.push_back(cat('<', assignment.name, '>', join(sizes, " ")));
  }
  return join(shapes, "");
}

TEST(OptionValues, ShapesAreReadAsPeopleTypeThem) {
  const std::pair<std::string_view, Strings> cases[] = {
      {"<x>1 3 8",
       {"x:1,3,8",
        "x:1x3x8",
        "x:1X3X8",
        "x:1*3*8",
        "x:1\u00d73\u00d78",
        "x: 1 x 3 x 8",
        "x:1 3 8",
        " x : 1, 3, 8\r\n",
        "x: [1, 3, 8]",
        "x:(1,3,8,)",
        "x=1,3,8",
        "x = 1x3x8",
        "x[1,3,8]",
        "x [1, 3, 8]",
        "x=[1,3,8]",
        "'x':1x3x8",
        "'x:1,3,8'",
        R"({"x": [1, 3, 8]})",
        "x:1,\u00a03,\u00a08",
        "x:1;3;8"}},
      {"<>1 3", {"1,3", "1x3", "[1, 3]", "(1, 3)"}},
      {"<x>1 3<y>2",
       {"x:1,3 y:2", "x:1x3,y:2", "x:1,3, y:2", "x:1, 3 y : 2", "x:1,3;y:2", "x:1,3; y:2", "x[1,3],y[2]", "x=1,3 y=2",
        "'x':1x3,'y':2", R"({"x": [1, 3], "y": [2]})", "x:1,3\r\ny:2\r\n"}},
      {"<input:0>1 3", {"input:0:1,3", "input:0=1,3", "input:0[1,3]", "'input:0':1x3", "input:0: [1, 3]"}},
      {"<a:0>1 3<b:0>2", {"a:0:1,3,b:0:2", "a:0:1x3 b:0:2"}},
      {"<a:0;b:1>2", {"a:0;b:1:2"}},
      {"<my input>2", {"my input:2", "\"my input\":2"}},
      {"<f(a=1)[0]>2 3", {"f(a=1)[0]:2,3", "f(a=1)[0]:[2,3]"}},
      {"<x>? ? ? ? 3", {"x:None,-1,?,*,3"}},
      {"<x>batch 3 max_len", {"x:batch,3,max_len", "x:['batch', 3, 'max_len']", "x:batch x 3 x max_len"}},
      {"<x>n x 3", {"x:n, x , 3"}},
  };
  for (const auto& [expected, spellings] : cases) {
    for (const std::string& text : spellings) EXPECT_EQ(spelledShapes(text), expected) << text;
  }
}

TEST(OptionValues, SpacesAroundWordsMeanNothing) {
  const Options options = parseOptions(R"({"outputs": " a, my b ,c\r", "opset": " 17 ", "inputValue": "f:True"})");
  EXPECT_EQ(options.outputs, (Strings{"a", "my b", "c"}));
  EXPECT_EQ(options.opset, 17);
  EXPECT_THAT(elementsOf(options.inputValue[0]), testing::ElementsAre(1));
  const PlanOptions plan(parseOptions(R"({"bounds": " n = 2 KiB "})", "plan"));
  EXPECT_EQ(plan.memory.bounds.at("n"), 2048);
}

Session sessionOf(std::string_view text) { return Session(readModel(memorySource("m", {text.begin(), text.end()}))); }

TEST(OptionValues, AMistakeIsNamed) {
  const std::pair<std::string, std::string_view> cases[] = {
      {R"({"inputShape": "x:1,,3"})", "'x:1,,3' has an empty entry"},
      {R"({"inputShape": "x:1,2.5"})", "'2.5' is not a size"},
      {R"({"inputShape": "x:1"})", "the input 'x' has 2 dimensions, not 1"},
      {R"({"inputShape": "PIXELS_IN:1"})", "did you mean 'pixels_in'?"},
      {R"({"inputShape": "serving:1"})", "did you mean 'serving:0'?"},
      {R"({"inputShape": "image:1"})", "no input 'image'; it has 'x', 'pixels_in', 'serving:0'"},
      {R"({"outputs": "hiden"})", "did you mean 'hidden'?"},
      {R"({"keep": "Hidden"})", "did you mean 'hidden'?"},
      {R"({"skip": "Fold_Batch_Norm"})", "did you mean 'fold-batch-norm'?"},
      {R"({"exact": true, "fp16": true})", "--exact cannot be combined with --fp16"},
      {R"({"tolerance": 0.1})", "--tolerance has no effect without --verify"},
      {R"({"schedule": "best"})", "'best' is no choice; use file, memory, bfs, dfs"},
      {R"({"target": "CPU"})", "did you mean 'cpu'?"},
      {cat(R"({"inputShape": {"x": )", std::string(100000, '['), std::string(100000, ']'), "}}"), "nested too deeply"},
  };
  for (const auto& [options, message] : cases) {
    Session session = sessionOf(
        R"(graph(x: f32[n,2], pixels_in: f32[n], "serving:0": f32[n]) { hidden = Sin(x); y = Cos(hidden); return y })");
    EXPECT_THAT(errorOf([&] { session.optimize(parseOptions(options)).finish(); }), testing::HasSubstr(message));
  }
}

TEST(OptionValues, AProfileIsReadAsEditorsSaveIt) {
  const std::string text = "{\r\n  // Mine\r\n  \"operators\": \"Relu, Add\\tMul\"\r\n}\r\n";
  for (const std::string& saved : {text, "\xEF\xBB\xBF" + text}) {
    const auto open = [&](const std::string& path) { return memorySource(path, {saved.begin(), saved.end()}); };
    const Profile profile = loadProfile("mine.json", {.held = open});
    EXPECT_TRUE(profile.has("Relu") && profile.has("Add") && profile.has("Mul") && !profile.has("Sin"));
  }
}

}  // namespace
}  // namespace netlathe
