#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <utility>

#include "base/error.h"
#include "files/model_file.h"
#include "formats/text/document.h"
#include "graph_generated.h"
#include "samples.h"
#include "support/text.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

using ::testing::HasSubstr;

std::string fileOf(const Model& model, std::string_view ending) {
  const Bytes bytes = planModel(model, cat("model.", ending))[0].plan.toBytes();
  return {bytes.begin(), bytes.end()};
}

std::unique_ptr<Model> modelIn(std::string_view file) {
  return readModel(memorySource("file", {file.begin(), file.end()})).model;
}

/// Counts the bytes that are read.
class MeteredSource final : public Source {
 public:
  explicit MeteredSource(std::string file) : Source("file"), file_(std::move(file)) {}
  uint64_t size() const override { return file_.size(); }
  void read(uint64_t offset, std::span<uint8_t> out) const override {
    std::copy_n(file_.begin() + static_cast<ptrdiff_t>(offset), out.size(), out.begin());
    bytesRead += out.size();
  }
  mutable uint64_t bytesRead = 0;

 private:
  std::string file_;
};

class EveryForm : public testing::TestWithParam<std::string_view> {};
INSTANTIATE_TEST_SUITE_P(Files, EveryForm, testing::Values("nlg", "json", "txt"));

TEST_P(EveryForm, KeepsEverything) {
  EXPECT_EQ(printText(*modelIn(fileOf(*parseText(kEverything), GetParam()))), kEverything);
}

TEST_P(EveryForm, AddsNothingToAModelThatLacksOpsetsAndTypes) {
  const auto model = parseText("exact; ir 0; graph(x: f32[2]) { y = Relu(x); return y } function a.F() { return }");
  EXPECT_EQ(printText(*modelIn(fileOf(*model, GetParam()))), printText(*model));
  const auto untyped = parseText("graph(x: f32[2]) { y = Relu(x); return y }");
  EXPECT_EQ(printText(*modelIn(fileOf(*untyped, GetParam()))), printText(*untyped));
}

TEST_P(EveryForm, KeepsRandomBitsOfEveryTypeAndRandomNames) {
  std::mt19937 random(7);  // NOLINT(*-msc*, *-random-*)
  const auto noise = [&random](uint64_t size) {
    Bytes bytes(size);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
    return bytes;
  };
  const auto model = parseText("graph() { return }");
  for (uint8_t number = 1; elementName(ElementType{number}) != "?"; ++number) {
    if (ElementType{number} == ElementType::String) continue;
    for (const int64_t count : {0, 1, 7, 256, 1025, 3002}) {
      const Bytes name = noise(8);
      const PayloadRef payload = ownedPayload(noise(packedBytes(ElementType{number}, count)));
      model->addConstant(model->mainGraph(), makeTensor(ElementType{number}, {count}, payload),
                         {name.begin(), name.end()});
    }
  }
  const auto copy = modelIn(fileOf(*model, GetParam()));
  const Values before = model->mainGraph()->initializers();
  const Values after = copy->mainGraph()->initializers();
  ASSERT_EQ(after.size(), before.size());
  for (size_t i = 0; i < before.size(); ++i) {
    EXPECT_EQ(after[i]->name, before[i]->name);
    EXPECT_TRUE(sameTensor(*after[i]->tensor, *before[i]->tensor)) << before[i]->type.toString();
  }
}

TEST_P(EveryForm, LeavesLargeWeightsInTheFile) {
  const auto model = parseText("graph() { w = f32[301,301] random; return w: f32 }");
  const auto source = std::make_shared<MeteredSource>(fileOf(*model, GetParam()));
  const auto copy = readModel(source).model;
  if (GetParam() == "nlg") EXPECT_LT(source->bytesRead, 8000U);
  source->bytesRead = 0;
  Bytes expected(1001);
  Bytes found(1001);
  valueNamed(*model, "w")->tensor->payload->read(300001, expected);
  valueNamed(*copy, "w")->tensor->payload->read(300001, found);
  EXPECT_EQ(found, expected);
  EXPECT_THAT(source->bytesRead, testing::AllOf(testing::Gt(1000U), testing::Lt(1400U)));
}

TEST_P(EveryForm, RefusesEveryTruncation) {
  const std::string file = fileOf(*parseText("graph(x: f32[99]) { y = Add(x, f32[99] random); return y }"), GetParam());
  for (size_t size = 0; size + 1 < file.size(); ++size) EXPECT_THROW(modelIn(file.substr(0, size)), Error) << size;
}

TEST_P(EveryForm, DamageGivesOneLineOrAModelThatCanBeWritten) {
  const std::string intact = fileOf(*parseText(kEverything), GetParam());
  std::mt19937 random(11);  // NOLINT(*-msc*, *-random-*)
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string file = intact;
    for (int i = 0; i <= round % 3; ++i) {
      file[random() % file.size()] = round % 2 == 0 ? static_cast<char>(random()) : intact[random() % file.size()];
    }
    std::unique_ptr<Model> model;
    const std::string error = errorOf([&] { model = modelIn(file); });
    EXPECT_EQ(error, printable(error));
    if (model) EXPECT_NO_THROW(modelIn(fileOf(*model, GetParam()))) << round;
    refused += model ? 0 : 1;
  }
  EXPECT_GT(refused, 100);
}

TEST(Json, ReadsAShortHandWrittenModel) {
  const auto model = modelIn(
      "\xef\xbb\xbf\r\n"
      R"({"graph": {
    "inputs": [{"name": "x", "type": "f32[n,2]"}], "outputs": ["y"],
    "constants": [{"name": "w", "tensor": {"dims": [2], "values": [0.1, "-inf"]}}],
    "nodes": [{"op": "Add", "inputs": ["x", "w"], "outputs": ["a"], "name": null},
              {"op": "Transpose", "inputs": ["a"], "outputs": ["y"], "attributes": [{"name": "perm", "ints": [1, 0]}]}]}})");
  EXPECT_EQ(printText(*model), printText(*parseText(R"(graph(x: f32[n,2]) {
    w = f32[2] {0.1, -inf}; a = Add(x, w); y = Transpose(a) perm=[1,0]; return y: f32[2,n] })")));
}

TEST(Json, ReadsBase64WithEscapedSlashes) {
  const auto model = modelIn(cat(R"({"graph": {"constants": [{"name": "w", "tensor": {"type": "u8", "dims": [3003],)",
                                 R"("base64": ")", std::string(4000, 'A'), R"(AAA\/"}}]}})"));
  EXPECT_EQ(valueNamed(*model, "w")->tensor->load().toInts().back(), 63);
}

TEST(Json, ErrorsNameThePlaceAndTheCause) {
  std::string nested = R"({"graph": )";
  for (int i = 0; i < 2000; ++i) nested += R"({"nodes": [{"op": "F", "attributes": [{"name": "g", "graph": )";
  nested += "{}";
  for (int i = 0; i < 2000; ++i) nested += "}]}]}";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{\n  \"graph\": ]", "line 2, column 12"},
      {R"({"hidden_size": 768})", "JSON, but not a model"},
      {R"({"graph": {}, "version": 2, "novel": 1})", "version 2 of the format"},
      {R"({"graph": {"nodes": [{"inputs": []}]}})", "graph.nodes[0]: the field 'op' is missing"},
      {R"({"graph": {"nodes": [{"op": 3}]}})", "graph.nodes[0].op: expected a string but found a JSON number"},
      {R"({"graph": {"input": []}})", "'input' does not belong here; did you mean 'inputs'?"},
      {R"({"graph": {"inputs": [{"name": "x", "type": "float"}]}})", "inputs[0].type: expected a type such as f32"},
      {R"({"graph": {"nodes": [{"op": "F", "attributes": [{"name": "a", "int": 1, "ints": []}]}]}})", "two values"},
      {R"({"graph": {"constants": [{"name": "w", "tensor": {"dims": [4]}}]}})", "needs 16 bytes but has 0"},
      {nested + '}', "nested more than 32 deep"},
  };
  for (const auto& [json, message] : cases) EXPECT_THAT(errorOf([&] { modelIn(json); }), HasSubstr(message));
}

template <typename T>
auto listOf(flatbuffers::FlatBufferBuilder& builder, T item, size_t count = 1) {
  return builder.CreateVector(std::vector<T>(count, item));
}

std::string finishNlg(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<nlg::Graph> graph,
                      int64_t version = 1) {
  nlg::ModelBuilder model(builder);
  model.add_graph(graph);
  model.add_version(version);
  nlg::FinishModelBuffer(builder, model.Finish());
  return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

TEST(Nlg, GeneratedCodeBuildsAModelFromFewFields) {
  flatbuffers::FlatBufferBuilder b;
  const auto x = b.CreateString("x");
  const auto y = b.CreateString("y");
  const auto type = nlg::CreateType(b, nlg::ElementType::Float32, listOf(b, nlg::CreateDim(b, 3), 2));
  const auto axis = nlg::CreateAttribute(b, b.CreateString("axis"), 0);
  const auto node = nlg::CreateNode(b, b.CreateString("Concat"), listOf(b, x, 2), listOf(b, y), listOf(b, axis));
  const auto graph =
      nlg::CreateGraph(b, listOf(b, nlg::CreateValue(b, x, type)), listOf(b, nlg::CreateValue(b, y)), listOf(b, node));
  EXPECT_EQ(printText(*modelIn(finishNlg(b, graph))),
            "opset 21\ngraph(x: f32[3,3]) {\n  y = Concat(x, x) axis=0\n  return y: f32[6,3]\n}\n");
}

TEST(Nlg, GeneratedCodeVerifiesAndReadsWhatIsWritten) {
  const auto model = parseText(kEverything);
  const std::string file = fileOf(*model, "nlg");
  flatbuffers::Verifier verifier(reinterpret_cast<const uint8_t*>(file.data()), file.size());
  ASSERT_TRUE(nlg::VerifyModelBuffer(verifier));
  const nlg::Model* root = nlg::GetModel(file.data());
  EXPECT_EQ(root->ir_version(), 9);
  EXPECT_EQ(root->graph()->nodes()->Get(3)->attributes()->Get(1)->float_(), 2.0F);
  const nlg::Tensor* filled = root->graph()->constants()->Get(3)->tensor();
  const uint64_t offset = root->weights_offset() + filled->offset();
  EXPECT_EQ(offset % 64, 0U);
  EXPECT_EQ(filled->size(), 64U * 64 * 4);
  EXPECT_EQ(file.substr(offset, 4), std::string("\0\0\0\x3f", 4));
}

TEST(Nlg, RefusesANewerVersion) {
  flatbuffers::FlatBufferBuilder b;
  EXPECT_THAT(errorOf([&] { modelIn(finishNlg(b, nlg::CreateGraph(b), 2)); }), HasSubstr("use a newer netlathe"));
}

TEST(Nlg, RefusesToUnfoldSharedOffsets) {
  flatbuffers::FlatBufferBuilder b;
  const auto x = b.CreateString("x");
  const auto node = nlg::CreateNode(b, x, listOf(b, x, 50000));
  const auto graph = nlg::CreateGraph(b, 0, 0, listOf(b, node, 50000));
  EXPECT_THAT(errorOf([&] { modelIn(finishNlg(b, graph)); }), HasSubstr("shares its parts too often"));
}

TEST(Nlg, RefusesDeepNesting) {
  flatbuffers::FlatBufferBuilder b;
  const auto name = b.CreateString("g");
  auto graph = nlg::CreateGraph(b);
  for (int i = 0; i < 2000; ++i) {
    const auto attribute = nlg::CreateAttribute(b, name, {}, 0, {}, 0, 0, 0, 0, 0, graph);
    graph = nlg::CreateGraph(b, 0, 0, listOf(b, nlg::CreateNode(b, name, 0, 0, listOf(b, attribute))));
  }
  EXPECT_THROW(modelIn(finishNlg(b, graph)), Error);
}

TEST(Nlg, ReadsAFileOfVersion1) { EXPECT_EQ(printText(*modelIn(fromBase64(kVersion1File))), kVersion1Text); }

}  // namespace
}  // namespace netlathe
