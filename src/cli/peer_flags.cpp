#include "cli/peer_flags.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace netlathe {
namespace {

struct PeerFlag {
  std::string_view name;
  /// Our words for it when it has no values, and the flag that goes before each value. Either may be empty.
  std::string_view alone;
  std::string_view beforeEach;
  bool takesValues = false;
};

constexpr std::string_view kWithoutShapes = "--skip fold-sizes,shape-values,rebuild-sizes";
constexpr std::string_view kFoldingAlone = "--passes fold-constants,dead-code";

constexpr PeerFlag kPeerFlags[] = {
    {"--overwrite-input-shape", "--input-shape", "--input-shape", true},
    {"--input-shapes", "--input-shape", "--input-shape", true},
    {"--target-opset", "--opset", "--opset", true},
    {"--skip-constant-folding", "--skip fold-constants"},
    {"--skip-fuse-bn", "--skip fold-batch-norm"},
    {"--skip-shape-inference", kWithoutShapes},
    {"--no-shape-infer", kWithoutShapes},
    {"--skip-optimization", kFoldingAlone, "--skip", true},
    {"--skip-optimizer", kFoldingAlone, "--skip", true},
    {"--skip-optimizations", "--skip", "--skip", true},
    {"--skip-fusion-patterns", "--skip", "--skip", true},
    {"--model-check", "--verify"},
    // What these ask for is always done.
    {"--no-large-tensor", "", "", true},
    {"--size-threshold", "", "", true},
    {"--mutable-initializer"},
    {"--include-subgraph"},
    {"--inline-functions"},
    {"--dynamic-input-shape"},
    {"--enable-fuse-bn"},
    {"--verbose"},
};

/// Our own flags whose values the peers separate by spaces.
constexpr std::string_view kListFlags[] = {"--inputs", "--outputs", "--unused-output"};

constexpr std::pair<std::string_view, std::string_view> kPeerPasses[] = {
    {"constant_folding", "fold-constants"},
    {"graph_fusion", "weight-folds,pad-folds,scale-motion,scale-chains,activations,normalizations,attention"},
    {"dead_node_elimination", "no-ops"},
    {"subexpression_elimination", "common-subexpressions"},
    {"weight_tying", "equal-constants"},
    {"eliminate_common_subexpression", "common-subexpressions"},
    {"eliminate_consecutive_idempotent_ops", "idempotent"},
    {"eliminate_deadend", "dead-nodes"},
    {"eliminate_duplicate_initializer", "equal-constants"},
    {"eliminate_identity", "no-op-identity,no-op-reshape"},
    {"eliminate_if_with_const_cond", "if-known"},
    {"eliminate_nop_cast", "no-op-cast"},
    {"eliminate_nop_concat", "no-op-concat"},
    {"eliminate_nop_dropout", "no-op-dropout"},
    {"eliminate_nop_expand", "no-op-expand"},
    {"eliminate_nop_flatten", "no-op-reshape"},
    {"eliminate_nop_pad", "no-op-pad"},
    {"eliminate_nop_reshape", "no-op-reshape"},
    {"eliminate_nop_split", "no-op-split"},
    {"eliminate_nop_transpose", "no-op-transpose"},
    {"eliminate_nop_with_unit", "neutral-element"},
    {"eliminate_shape_gather", "fold-sizes"},
    {"eliminate_shape_op", "fold-sizes"},
    {"eliminate_slice_after_shape", "fold-sizes"},
    {"eliminate_unused_initializer", "dead-constants"},
    {"fuse_add_bias_into_conv", "fold-bias"},
    {"fuse_bn_into_conv", "fold-batch-norm"},
    {"fuse_concat_into_reshape", "constant-reshape"},
    {"fuse_consecutive_concats", "concat-nested"},
    {"fuse_consecutive_log_softmax", "log-softmax"},
    {"fuse_consecutive_reduce_unsqueeze", "reduce-keepdims"},
    {"fuse_consecutive_slices", "slice-chain"},
    {"fuse_consecutive_squeeze_unsqueeze", "reshape-chain"},
    {"fuse_consecutive_squeezes", "reshape-chain"},
    {"fuse_consecutive_transposes", "transpose-chain,layout-chain"},
    {"fuse_consecutive_unsqueezes", "reshape-chain"},
    {"fuse_matmul_add_bias_into_gemm", "matmul-add"},
    {"fuse_pad_into_conv", "pad-conv"},
    {"fuse_pad_into_pool", "pad-average-pool,pad-max-pool"},
    {"fuse_qkv", "parallel-layers"},
    {"fuse_transpose_into_gemm", "transpose-into-gemm"},
    {"rewrite_where", "where-not"},
    {"EliminationConcat", "concat-nested,no-op-concat"},
    {"EliminationReshape", "reshape-chain"},
    {"EliminationReshapeAs", "no-op-reshape"},
    {"EliminationSlice", "slice-chain"},
    {"EliminationTranspose", "transpose-chain,layout-chain"},
    {"EliminationTransposeAsReshape", "transpose-unit-axes"},
    {"EliminationTransposeViewTranspose", "layout-chain"},
    {"EliminationUnsqueeze", "reshape-chain"},
    {"FusionConcatReshape", "constant-reshape"},
    {"FusionConvAdd", "fold-bias"},
    {"FusionConvBN", "fold-batch-norm"},
    {"FusionConvMul", "fold-scale"},
    {"FusionConvTransposeAdd", "fold-bias"},
    {"FusionConvTransposeBN", "fold-batch-norm"},
    {"FusionConvTransposeMul", "fold-scale"},
    {"FusionGemm", "matmul-add"},
    {"FusionGemmAdd", "fold-bias"},
    {"FusionGemmMul", "fold-scale"},
    {"FusionPadConv", "pad-conv"},
    {"FusionReduce", "reduce-keepdims"},
};

bool isFlagWord(const std::string& word) { return word.starts_with('-'); }

std::string ownPassName(const std::string& name) {
  const auto* known = std::ranges::find(kPeerPasses, name, [](const auto& pair) { return pair.first; });
  return known == std::end(kPeerPasses) ? name : std::string(known->second);
}

void appendTranslated(const PeerFlag& flag, std::span<const std::string> values, Strings& words) {
  if (values.empty()) {
    for (const std::string_view word : splitWords(flag.alone)) words.emplace_back(word);
  }
  for (const std::string& value : flag.beforeEach.empty() ? values.first(0) : values) {
    words.emplace_back(flag.beforeEach);
    words.push_back(flag.beforeEach == "--skip" ? ownPassName(value) : value);
  }
}

}  // namespace

Strings translatePeerFlags(const Strings& words) {
  // Both peers take IN and OUT first. Elsewhere a list of values could not be told from them.
  constexpr std::ptrdiff_t kLeadingWords = 3;
  auto next = std::find_if(words.begin(), words.end(), isFlagWord);
  if (next - words.begin() < kLeadingWords) return words;
  Strings result(words.begin(), next);
  // onnxsim's third word is how many times to check the result.
  if (std::ssize(result) == kLeadingWords + 1 && result.back().find_first_not_of("0123456789") == std::string::npos) {
    result.back() = "--verify";
    if (words[kLeadingWords].find_first_not_of('0') == std::string::npos) result.pop_back();
  }
  while (next != words.end()) {
    const std::string& word = *next++;
    const std::span<const std::string> values(next, std::find_if(next, words.end(), isFlagWord));
    const auto* flag = std::ranges::find(kPeerFlags, word, &PeerFlag::name);
    if (flag != std::end(kPeerFlags)) {
      appendTranslated(*flag, flag->takesValues ? values : values.first(0), result);
      if (flag->takesValues) next += std::ssize(values);
    } else if (std::ranges::find(kListFlags, word) != std::end(kListFlags)) {
      appendTranslated({word, word, word}, values, result);
      next += std::ssize(values);
    } else if (word == "--dtype") {
      if (values.empty() || values[0] != "fp16") failUsage("--dtype: only fp16 is supported");
      result.emplace_back("--fp16");
      ++next;
    } else {
      result.push_back(word);
    }
  }
  return result;
}

}  // namespace netlathe
