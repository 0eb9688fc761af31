#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "files/model_file.h"
#include "io/path.h"
#include "ops/onnx/dialect.h"
#include "support/memory_folder.h"
#include "support/text.h"
#include "tensor/compare.h"

namespace netlathe {
namespace {

TensorRef filledBytes(int64_t count, uint8_t value, Encoding encoding) {
  return std::make_shared<Tensor>(Tensor{.type = ElementType::Uint8,
                                         .dims = {count},
                                         .payload = repeatedPayload({value}, static_cast<uint64_t>(count)),
                                         .encoding = encoding});
}

std::unique_ptr<Model> modelHolding(const std::vector<TensorRef>& tensors) {
  auto model = std::make_unique<Model>(onnxDialect());
  model->header = {.irVersion = 10, .opsets = {{"", 21}}};
  for (const TensorRef& tensor : tensors) model->addConstant(model->mainGraph(), tensor, cat('w', model->valueLimit()));
  return model;
}

TEST(Saving, EveryMomentShowsTheOldModelOrTheNew) {
  const TensorRef before = filledBytes(2000, 1, Encoding::External);
  const TensorRef after = filledBytes(3000, 2, Encoding::External);
  for (int failingChange = 1;; ++failingChange) {
    MemoryFolder folder;
    saveModel(*modelHolding({before}), folder, "m.onnx");
    const auto holds = [&](const TensorRef& tensor) {
      return sameTensor(*loadModel(folder, "m.onnx").model->mainGraph()->initializers()[0]->tensor, *tensor);
    };
    int changes = 0;
    folder.beforeChange = [&] {
      EXPECT_TRUE(holds(before) || holds(after));
      if (++changes == failingChange) throw FileError("no space left on device");
    };
    const std::string error =
        errorOf([&] { saveModel(*modelHolding({after}), folder, "m.onnx", {loadModel(folder, "m.onnx").sources}); });
    if (changes < failingChange) {
      EXPECT_TRUE(holds(after));
      EXPECT_EQ(folder.files.size(), 2);
      break;
    }
    EXPECT_EQ(error, holds(after) ? "no error" : "cannot write 'm.onnx': no space left on device");
    EXPECT_EQ(folder.files.size(), 2);
  }
}

TEST(Saving, WeightsMoveOutBeforeTwoGigabytes) {
  const TensorRef small = filledBytes(100, 0, Encoding::Raw);
  const auto planFor = [&](int64_t size) {
    return planModel(*modelHolding({small, filledBytes(size, 1, Encoding::Raw)}), "out/m.onnx");
  };
  EXPECT_EQ(planFor(2'000'000'000).size(), 1);
  for (const int64_t size : {(int64_t{1} << 31) - 100, int64_t{5} << 30}) {
    const OutputFiles files = planFor(size);
    ASSERT_EQ(files.size(), 2);
    EXPECT_LT(files[0].plan.size(), 300);
    EXPECT_EQ(files[1].name, "m.onnx.data");
    EXPECT_EQ(files[1].plan.size(), size);
  }
}

TEST(Saving, NewWeightsJoinExternalOnes) {
  const OutputFiles files = planModel(
      *modelHolding({filledBytes(2048, 1, Encoding::Raw), filledBytes(256, 2, Encoding::External)}), "m.onnx");
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(files[1].plan.size(), 2048 + 256);
}

TEST(Saving, AFieldThatIsSetWinsOverItsEmptyOriginal) {
  const std::unique_ptr<Model> model = modelHolding({});
  model->mainGraph()->extra = std::string("\x12\x00", 2);
  model->mainGraph()->name = "named";
  const ModelFile file = readModel(memorySource("m", planModel(*model, "m.onnx")[0].plan.toBytes()));
  EXPECT_EQ(file.model->mainGraph()->name, "named");
}

TEST(Saving, AdjacentRangesBecomeOnePiece) {
  const SourceRef source = memorySource("source", {1, 2, 3, 4, 5});
  OutputPlan plan;
  plan.append("a");
  plan.append(rangePayload({source, 1, 2}));
  plan.append(rangePayload({source, 3, 1}));
  plan.append(rangePayload({source, 0, 1}));
  plan.align(6);
  EXPECT_EQ(plan.pieces().size(), 4);
  EXPECT_EQ(plan.toBytes(), (Bytes{'a', 2, 3, 4, 1, 0}));
}

TEST(Reading, VarintsAreDecodedAtAnyOffset) {
  Ints numbers;
  for (int64_t index = 0; index < 9000; ++index) numbers.push_back((index - 4500) * 7);
  const Array array = Array::fromInts(ElementType::Int16, {9000}, numbers);
  const auto typed = std::make_shared<Tensor>(*makeTensor(array));
  typed->encoding = Encoding::TypedField;
  const ModelFile file = readModel(memorySource("m", planModel(*modelHolding({typed}), "m.onnx")[0].plan.toBytes()));
  const Tensor& read = *file.model->mainGraph()->initializers()[0]->tensor;
  EXPECT_EQ(read.encoding, Encoding::TypedField);
  EXPECT_TRUE(read.load() == array);
  Bytes acrossBlocks(9);
  read.payload->read(8187, acrossBlocks);
  EXPECT_THAT(acrossBlocks, testing::ElementsAreArray(array.bytes().subspan(8187, 9)));
}

TEST(Reading, AChangedByteGivesAModelOrAnError) {
  const auto model = parseText(R"(graph(c: bool[], x: f32[n,2]) {
    y = If(c) then_branch=graph() { a = LeakyRelu(x) alpha=0.5; return a }
              else_branch=graph() { b = Transpose(x) perm=[1,0]; return b }
    return y })");
  model->addConstant(model->mainGraph(), filledBytes(3, 200, Encoding::TypedField), "w");
  const Bytes original = planModel(*model, "m.onnx")[0].plan.toBytes();
  int refused = 0;
  for (size_t at = 0; at < original.size(); ++at) {
    for (const uint8_t change : {0x01, 0x08, 0x80}) {
      Bytes bytes = original;
      bytes[at] ^= change;
      const std::string error = errorOf([&] { planModel(*readModel(memorySource("m", bytes)).model, "m.onnx"); });
      if (error == "no error") continue;
      ++refused;
      EXPECT_THAT(error, testing::StartsWith("m: "));
    }
  }
  EXPECT_GT(refused, 0);
}

TEST(Reading, AProducerIsNoMarkOfAnotherFormat) {
  for (const char* producer : {"ORTModule", "TFL3", "NLGR"}) {
    const std::unique_ptr<Model> model = modelHolding({});
    model->header.producerName = producer;
    EXPECT_EQ(readModel(memorySource("m", planModel(*model, "m.onnx")[0].plan.toBytes())).format, "onnx");
  }
}

TEST(Reading, NestingIsLimited) {
  const std::unique_ptr<Model> model = modelHolding({});
  Graph* graph = model->mainGraph();
  for (int depth = 0; depth < 40; ++depth) {
    Graph* inner = model->addGraph();
    model->addNode(graph, model->findOperator("", "Nest"), {}, {}, {{"body", inner}});
    graph = inner;
  }
  EXPECT_EQ(errorOf([&] { readModel(memorySource("m", planModel(*model, "m.onnx")[0].plan.toBytes())); }),
            "m: subgraphs are nested more than 32 deep");
}

TEST(Paths, StayInTheirFolder) {
  EXPECT_EQ(confinedPath("./a//b/../c"), "a/c");
  EXPECT_EQ(confinedPath("a\\b"), "a/b");
  for (const char* path : {"", ".", "..", "a/../../b", "/a", "\\a", "C:/a", "C:\\a", "..\\a"})
    EXPECT_FALSE(confinedPath(path));
}

}  // namespace
}  // namespace netlathe
