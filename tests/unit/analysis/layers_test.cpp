#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/inference.h"
#include "ops/onnx/dialect.h"
#include "ops/onnx/window.h"
#include "support/text.h"

namespace netlathe {
namespace {

/// An inferred model, and the node that gives its value y.
struct InferredLayer {
  explicit InferredLayer(std::string_view text) : model(parseText(text)), node(valueNamed(*model, "y")->producer()) {
    inferModel(*model);
  }

  std::unique_ptr<Model> model;
  const Node* node;
};

TEST(OnnxDialect, ResolvesTheVersionInForce) {
  struct Row {
    std::string_view type;
    int opset;
    int version;
    bool isDefined;
  };
  for (const Row& row : {Row{"Softmax", 12, 11, true}, Row{"Softmax", 6, 1, false}, Row{"Gelu", 19, 0, false},
                         Row{"Upsample", 9, 9, true}, Row{"Upsample", 10, 0, false}, Row{"Nothing", 13, 0, false},
                         Row{"Relu", onnx::newestOpset() + 1, 0, false}}) {
    Operator op{.domain = "ai.onnx", .type = std::string(row.type)};
    const Opset opset{"", row.opset};
    onnxDialect().resolve(op, {&opset, 1});
    EXPECT_TRUE(op.isStandard);
    EXPECT_EQ(op.version, row.version) << row.type << row.opset;
    EXPECT_EQ(op.definition != nullptr, row.isDefined) << row.type << row.opset;
  }
}

TEST(Window, SpellsOutAutomaticPads) {
  const auto padsOf = [](std::string_view input, std::string_view attributes) {
    const InferredLayer layer(
        cat("graph(x: ", input, ", w: f32[1,1,4]) { y = Conv(x, w) ", attributes, "; return y }"));
    const std::optional<Window> window = onnx::windowOf(*layer.node);
    return window ? window->pads : Ints{};
  };
  EXPECT_EQ(padsOf("f32[1,1,n]", R"(auto_pad="SAME_UPPER")"), (Ints{1, 2}));
  EXPECT_EQ(padsOf("f32[1,1,n]", R"(auto_pad="SAME_LOWER")"), (Ints{2, 1}));
  EXPECT_EQ(padsOf("f32[1,1,8]", R"(auto_pad="SAME_UPPER" strides=[2])"), (Ints{1, 1}));
  EXPECT_EQ(padsOf("f32[1,1,n]", R"(auto_pad="SAME_UPPER" strides=[2])"), Ints{});
  EXPECT_EQ(padsOf("f32[1,1,8]", "strides=[0]"), Ints{});
}

TEST(Layers, CountMultiplyAdds) {
  struct Row {
    std::string_view a;
    std::string_view b;
    std::string_view call;
    int count;
  };
  for (const Row& row :
       {Row{"2,3,4", "4,5", "MatMul(a, b)", 120}, Row{"4,3", "4,5", "Gemm(a, b) transA=1", 60},
        Row{"1,4,5", "6,2,3", "Conv(a, b) group=2", 108}, Row{"1,4,5", "4,2,3", "ConvTranspose(a, b)", 120},
        Row{"3,4", "4,5", R"(Einsum(a, b) equation="ij,jk")", 60},
        Row{"1,2,3,4", "1,2,5,4", "Attention(a, b, b)", 240}}) {
    const InferredLayer layer(
        cat("opset 23\ngraph(a: f32[", row.a, "], b: f32[", row.b, "]) { y = ", row.call, "; return y }"));
    EXPECT_EQ(layer.node->op().definition->multiplyAdds(*layer.node).asNumber(), row.count) << row.call;
  }
}

}  // namespace
}  // namespace netlathe
