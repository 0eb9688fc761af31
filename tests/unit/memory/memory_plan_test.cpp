#include "memory/memory_plan.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "analysis/evaluator.h"
#include "analysis/inference.h"
#include "ir/traversal.h"
#include "ir/verifier.h"
#include "memory/reorder.h"
#include "rewrite/effects.h"
#include "support/text.h"

namespace netlathe {
namespace {

using testing::HasSubstr;

std::unique_ptr<Model> inferredModel(const std::string& text) {
  std::unique_ptr<Model> model = parseText(text);
  verify(*model);
  inferModel(*model);
  return model;
}

/// Such as "x 0-1, y 0-2 over x".
std::string tenancies(const std::string& text, const MemorySettings& settings = {}) {
  const auto model = inferredModel(text);
  Strings parts;
  for (const PlannedTensor& tensor : planMemory(*model, settings).demand.tensors) {
    const char* how = tensor.tenancy == Tenancy::View ? " as " : " over ";
    parts.push_back(cat(tensor.value->name, ' ', tensor.life.lower, '-', tensor.life.upper,
                        tensor.source ? how + tensor.source->name : ""));
  }
  return join(parts);
}

/// Vectors of different lengths, through operators that copy, overwrite, view and capture.
std::string randomVectorGraph(std::mt19937& random, size_t nodes) {
  std::vector<uint32_t> lengths = {8, 20};
  std::string text = "graph(v0: f32[8], v1: f32[20], c: bool[]) {\n";
  for (size_t i = 2; i < nodes + 2; ++i) {
    const size_t first = random() % i;
    size_t second = random() % i;
    uint32_t length = lengths[first];
    const uint32_t kind = random() % 7;
    while (kind < 2 && lengths[second] != length) second = (second + 1) % i;
    const std::string a = cat('v', first);
    const std::string b = cat('v', second);
    std::string call = cat(kind == 0 ? "Sub(" : "Neg(", a, kind == 0 ? ", " + b : "", ')');
    if (kind == 1) {
      call = cat("If(c) then_branch=graph() { s", i, " = Neg(", a, "); t", i, " = Sub(s", i, ", ", b, "); return t", i,
                 " } else_branch=graph() { u", i, " = Abs(", b, "); return u", i, " }");
    } else if (kind == 2) {
      call = cat("Identity(", a, ')');
    } else if (kind == 3 && length + lengths[second] < 200) {
      call = cat("Concat(", a, ", ", b, ") axis=0");
      length += lengths[second];
    } else if (kind == 4 || kind == 5) {
      length = 1 + random() % length;
      call = cat("Slice(", a, ", i64[1] {0}, i64[1] {", length, "})");
    }
    lengths.push_back(length);
    text += cat('v', i, " = ", call, '\n');
  }
  return cat(text, "return v", nodes + 1, ", v", random() % (nodes + 1), "\n}");
}

uint64_t peakOfOrder(const Model& model) {
  return planMemory(model, {.placement = {.strategy = Strategy::NoReuse, .alignment = 16}}).placement.lowerBound;
}

uint64_t lowestPeakOfAnyOrder(Model& model, Nodes& order, const Nodes& all) {
  if (order.size() == all.size()) {
    model.setNodeOrder(model.mainGraph(), order);
    return peakOfOrder(model);
  }
  const auto hasRun = [&](const Node* node) { return std::ranges::count(order, node) > 0; };
  uint64_t lowest = kMaxArenaBytes;
  for (Node* node : all) {
    if (hasRun(node) || !std::ranges::all_of(predecessors(*node), hasRun)) continue;
    order.push_back(node);
    lowest = std::min(lowest, lowestPeakOfAnyOrder(model, order, all));
    order.pop_back();
  }
  return lowest;
}

/// Every operator reads its operands from the arena, and a view writes nothing.
std::vector<Array> runInArena(const Model& model, const MemoryPlan& plan, const std::vector<Datum>& inputs) {
  Bytes arena(plan.placement.arenaBytes, 0xAB);
  std::map<const Value*, PlannedTensor> tensors;
  for (const PlannedTensor& tensor : plan.demand.tensors) tensors.emplace(tensor.value, tensor);
  const auto store = [&](const Value* value, const Datum& datum) {
    const PlannedTensor& tensor = tensors.at(value);
    if (tensor.tenancy != Tenancy::View) std::ranges::copy(datum.array->bytes(), &arena.at(plan.offsetOf(tensor)));
  };
  const auto load = [&](const Value* value) {
    if (value->constant()) return value->constant()->load();
    Array array(value->element(), *value->type.staticShape());
    std::copy_n(&arena.at(plan.offsetOf(tensors.at(value))), array.bytes().size(), array.bytes().begin());
    return array;
  };
  for (size_t i = 0; i < inputs.size(); ++i) store(model.mainGraph()->inputs()[i], inputs[i]);
  const auto after = [&](const Node& node, std::span<Datum> results) {
    std::vector<Datum> operands;
    for (const Value* operand : node.inputs()) operands.push_back(Datum::tensor(load(operand)));
    if (node.subgraphs().empty()) results[0] = evaluateNode(node, operands)[0];
    store(node.output(), results[0]);
  };
  evaluateModel(model, inputs, {}, {.after = after});
  std::vector<Array> outputs;
  for (const Value* output : model.mainGraph()->outputs()) outputs.push_back(load(output));
  return outputs;
}

TEST(MemoryPlan, SharesBytesOnlyWhereNothingIsLost) {
  const std::pair<const char*, const char*> cases[] = {
      {"a = Relu(x); y = Flatten(a); return y", "x 0-1, a 0-2 over x, y 1-2 as a"},
      {"a = Relu(x); y = Sub(a, x); return y", "x 0-2, a 0-2, y 1-2 over a"},
      {"v = Identity(x); a = Relu(x); y = Sub(v, a); return y", "x 0-2, v 0-3 as x, a 1-3, y 2-3 over v"},
      {"y = Relu(x); return y, x", "x 0-1, y 0-1"},
      {"y = Cast(x) to=11; return y", "x 0-1, y 0-1"},
      {"y = Add(x, f32[2,1,1] {1, 2}); return y", "x 0-1, y 0-1"},
      {"y = Sum(x, x, x); return y", "x 0-1, y 0-1"},
      {"y = Transpose(x); return y", "x 0-1, y 0-1"},
      {"k = Constant() value_float=1.0; w = Identity(k); y = Add(w, x); return y", "x 0-3, y 2-3 over x"},
      {"y = Loop(i64[] {3}, _, x) body=graph(i: i64[], go: bool[], v: f32[2,2]) { a = Add(v, x); b = Neg(a); "
       "return go, b }; return y",
       "x 0-3, y 0-3, i 0-3, go 0-3, v 0-3, a 0-2, b 1-3 over a"},
  };
  for (const auto& [body, expected] : cases) EXPECT_EQ(tenancies(cat("graph(x: f32[2,2]) { ", body, " }")), expected);
  const std::string chain = cat("graph(x: f32[2,2]) { ", cases[0].first, " }");
  EXPECT_EQ(tenancies(chain, {.sharing = {.inPlace = false}}), "x 0-1, a 0-2, y 1-2 as a");
  EXPECT_EQ(tenancies(chain, {.sharing = {.views = false}}), "x 0-1, a 0-2 over x, y 1-2");
  EXPECT_EQ(tenancies("graph(x: f32[2]) { return x }"), "x 0-1");
}

TEST(MemoryPlan, BoundsOpenSizesOrNamesThem) {
  const auto lastBytes = [](const std::string& text, const Bounds& bounds) {
    const auto model = inferredModel(text);
    return planMemory(*model, {.bounds = bounds}).demand.tensors.back().life.size;
  };
  const std::string dynamic = "graph(x: f32[n,3]) { y = Concat(x, x) axis=0; return y }";
  EXPECT_THAT(errorOf([&] { lastBytes(dynamic, {}); }), HasSubstr("--input-shape x:n,3"));
  EXPECT_EQ(lastBytes(dynamic, {{"n", 5}}), 120);
  EXPECT_THAT(errorOf([&] { lastBytes(dynamic, {{"m", 5}}); }), HasSubstr("no size or value 'm'"));

  const std::string found = "graph(x: f32[10,3]) { y = NonZero(x); return y }";
  EXPECT_EQ(lastBytes(found, {}), 2 * 30 * 8);
  EXPECT_EQ(lastBytes(found, {{"y", 4}}), 2 * 4 * 8);

  const std::string filled = "graph(s: i64[1]) { y = ConstantOfShape(s); return y }";
  EXPECT_THAT(errorOf([&] { lastBytes(filled, {}); }), HasSubstr("--bound 's'=N"));
  EXPECT_EQ(lastBytes(filled, {{"s", 7}}), 28);

  // The result is largest when the input is empty.
  const std::string rest = "graph(x: f32[n], t: f32[100]) { s = Shape(x); y = Slice(t, s, i64[1] {100}); return y }";
  EXPECT_EQ(lastBytes(rest, {{"n", 60}}), 400);

  const std::string unknown = "graph(x: f32[2]) { y = my.Op(x); return y }";
  EXPECT_THAT(errorOf([&] { lastBytes(unknown, {}); }), HasSubstr("--bound 'y'=BYTES"));
  EXPECT_EQ(lastBytes(unknown, {{"y", 99}}), 99);
}

TEST(MemoryPlan, AModelRunsInsideItsArena) {
  std::mt19937 random(4);
  std::vector<double> numbers(20);
  std::iota(numbers.begin(), numbers.end(), -6.5);
  for (uint32_t round = 0; round < 80; ++round) {
    const std::string text = randomVectorGraph(random, 30);
    const auto model = inferredModel(text);
    const std::vector<Datum> inputs = {
        Datum::tensor(Array::fromDoubles(ElementType::Float32, {8}, std::span(numbers).last(8))),
        Datum::tensor(Array::fromDoubles(ElementType::Float32, {20}, numbers)),
        Datum::tensor(Array::fromInts(ElementType::Bool, {}, Ints{round / 8 % 2}))};
    std::vector<Array> expected;
    for (const Datum& output : evaluateModel(*model, inputs)) expected.push_back(*output.array);
    if (round / 4 % 2 == 1) reorderForMemory(*model, isPure);
    const MemoryPlan plan = planMemory(*model, {.placement = {.strategy = static_cast<Strategy>(round % 4)}});
    ASSERT_TRUE(runInArena(*model, plan, inputs) == expected) << text;
  }
}

TEST(Reordering, EqualsBruteForceOnSmallGraphs) {
  std::mt19937 random(5);
  int lowered = 0;
  for (int round = 0; round < 150; ++round) {
    const std::string text = randomVectorGraph(random, 4 + round % 4);
    const auto model = inferredModel(text);
    const uint64_t before = peakOfOrder(*model);
    ASSERT_TRUE(reorderForMemory(*model, isPure));
    const uint64_t after = peakOfOrder(*model);
    Nodes order;
    ASSERT_EQ(after, lowestPeakOfAnyOrder(*model, order, model->mainGraph()->nodes())) << text;
    lowered += after < before;
  }
  EXPECT_GT(lowered, 30);
}

TEST(Reordering, NeverRaisesThePeakOfLargeGraphs) {
  std::mt19937 random(6);
  for (int round = 0; round < 6; ++round) {
    const auto model = inferredModel(randomVectorGraph(random, 150));
    uint64_t peak = peakOfOrder(*model);
    for (const uint64_t leastGain : {1, 0}) {
      reorderForMemory(*model, isPure);
      ASSERT_EQ(runOrder(model->mainGraph()).nodes, model->mainGraph()->nodes());
      ASSERT_LE(peakOfOrder(*model) + leastGain, peak);
      peak = peakOfOrder(*model);
    }
  }
}

TEST(Reordering, KeepsTheOrderOfRandomNumbers) {
  const auto model = inferredModel(R"(graph() {
    a = RandomUniform() shape=[50]; b = RandomUniform() shape=[100]; s = ReduceSum(b); y = Add(a, s); return y })");
  reorderForMemory(*model, isPure);
  EXPECT_EQ(model->mainGraph()->nodes()[0]->output()->name, "a");
}

}  // namespace
}  // namespace netlathe
