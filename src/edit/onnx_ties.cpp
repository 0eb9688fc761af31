#include <algorithm>

#include "base/text.h"
#include "edit/ties.h"
#include "ir/clash.h"
#include "ops/onnx/accessors.h"
#include "ops/onnx/einsum.h"

namespace netlathe {
namespace {

using clash::differ;
using clash::rank;
using clash::size;

bool isSet(const Node& node, std::string_view name) { return node.intAttribute(name, 0) != 0; }
bool isEmptyList(const Node& node, size_t operand) { return !node.input(operand) || size(node, operand, 0) == 0; }

size_t lengthOf(const Attribute* list) {
  if (!list) return 0;
  if (const auto* tensor = list->as<TensorRef>()) return static_cast<size_t>((*tensor)->count());
  if (const auto* texts = list->as<Strings>()) return texts->size();
  return list->as<Ints>() ? list->as<Ints>()->size() : list->as<Floats>() ? list->as<Floats>()->size() : 1;
}

/// Whether an attribute is given, and has not that many items.
bool hasOtherLength(const Node& node, std::string_view name, Dim count) {
  return node.attribute(name) && differ(lengthOf(node.attribute(name)), count);
}

bool hasWrongAxes(const Node& node) {
  const size_t operand = node.isAnyOf("Pad Slice") ? 3 : node.isAnyOf("CenterCropPad Resize") ? SIZE_MAX : 1;
  Ints axes = onnx::intsArgument(node, "axes", operand).value_or(Ints{});
  const Dim count = rank(node, 0) + (node.is("Unsqueeze") ? axes.size() : 0);
  if (clash::anyOutside(axes, count)) return true;
  for (int64_t& axis : axes) axis += axis < 0 ? count.asNumber().value_or(0) : 0;
  return std::ranges::any_of(axes, [&](int64_t axis) { return std::ranges::count(axes, axis) > 1; });
}

bool missesAnAxis(const Node& node) {
  const size_t list = node.is("Resize") && node.version() >= 11 ? (isEmptyList(node, 3) ? 2 : 3) : 1;
  return differ(size(node, list, 0), node.attribute("axes") ? lengthOf(node.attribute("axes")) : rank(node, 0));
}

bool hasScaleOfZero(const Node& node) {
  const Value* scales = node.input(node.is("Resize") && node.version() >= 11 ? 2 : 1);
  if (!scales || !scales->constant() || scales->constant()->count() > kMaxContents) return false;
  const double least = node.is("Upsample") ? 1 : 0;
  return std::ranges::any_of(scales->constant()->load().toDoubles(),
                             [least](double scale) { return scale <= 0 || scale < least; });
}

bool padsBeyondKernel(const Node& node) {
  const Ints kernel = node.intsAttribute("kernel_shape");
  const Ints pads = node.intsAttribute("pads");
  for (size_t index = 0; index < pads.size() && !kernel.empty(); ++index) {
    if (pads[index] >= kernel[index % kernel.size()]) return true;
  }
  return kernel.empty();
}

bool hasOtherSpatialAxes(const Node& node) {
  const Dim count = node.is("Col2Im") ? size(node, 1, 0) : rank(node, 0) - 2;
  return hasOtherLength(node, "pads", count * 2) ||
         std::ranges::any_of(splitWords("dilations strides kernel_shape output_padding"),
                             [&](std::string_view name) { return hasOtherLength(node, name, count); });
}

/// From `first` on, each axis of operand 1 is the one of operand 0 that is `shift` further.
bool differsFrom(const Node& node, int64_t first, int64_t shift, std::optional<size_t> free = std::nullopt) {
  for (int64_t axis = first; axis < rank(node, 1).asNumber().value_or(0); ++axis) {
    if (free != static_cast<size_t>(axis) && differ(size(node, 0, axis + shift), size(node, 1, axis))) return true;
  }
  return differ(rank(node, 0), rank(node, 1) + shift);
}

bool hasWrongHeads(const Node& node) {
  const int64_t queries = node.intAttribute("q_num_heads", 0);
  const int64_t keys = node.intAttribute("kv_num_heads", 0);
  if (rank(node, 0) == 4) return node.version() >= 25 && (queries > 0 || keys > 0);
  if (rank(node, 0) != 3) return false;
  if (queries == 0 || keys == 0 || queries % keys != 0) return true;
  const int64_t values = isSet(node, "v_num_heads") ? node.intAttribute("v_num_heads", 0) : keys;
  if (clash::leavesRemainder(size(node, 0, 2), queries) ||
      differ(size(node, 0, 2) * keys, size(node, 1, 2) * queries) || clash::leavesRemainder(size(node, 2, 2), values)) {
    return true;
  }
  if (node.is("Attention")) {
    return differ(size(node, 4, 1), keys) || differ(size(node, 4, 3) * keys, size(node, 1, 2)) ||
           differ(size(node, 5, 3) * keys, size(node, 2, 2));
  }
  const Dim width = floorDivide(size(node, 0, 2), queries);
  return differ(size(node, 3, 1), values) || differ(size(node, 3, 2), width) ||
         differ(size(node, 3, 3) * values, size(node, 2, 2)) ||
         (differ(size(node, 4, 2), values) && differ(size(node, 4, 2), width * values)) ||
         (differ(size(node, 5, 2), values) && differ(size(node, 5, 2), 1));
}

bool hasWrongMask(const Node& node) {
  const Dim keys = size(node, 1, -2) + (node.input(4) ? size(node, 4, 2) : 0);
  const Dim heads = rank(node, 0) == 4 ? size(node, 0, 1) : node.intAttribute("q_num_heads", 1);
  // From version 24 on, a short mask is padded.
  const bool isPadded = node.version() >= 24 && !provablyAtMost(keys + 1, size(node, 3, -1));
  const Dims scores{size(node, 0, 0), heads, size(node, 0, -2), isPadded ? Dim::unknown() : keys};
  return clash::cannotBroadcast(clash::shape(node, 3), &scores, true);
}

bool hasWrongLabels(const Node& node) {
  const auto sole = [&node](std::string_view start) {
    const auto isOne = [start](const Attribute& attribute) { return attribute.name.starts_with(start); };
    return std::ranges::count_if(node.attributes, isOne) == 1 ? &*std::ranges::find_if(node.attributes, isOne)
                                                              : nullptr;
  };
  const Attribute* keys = sole("keys_");
  if (node.version() < 2) return false;
  if (!keys || !sole("values_") || lengthOf(keys) != lengthOf(sole("values_"))) return true;
  const auto* tensor = keys->as<TensorRef>();
  const ElementType type = tensor               ? (*tensor)->type
                           : keys->as<Ints>()   ? ElementType::Int64
                           : keys->as<Floats>() ? ElementType::Float32
                                                : ElementType::String;
  return node.input(0)->element() != ElementType::Undefined && node.input(0)->element() != type;
}

bool hasUnevenTrees(const Node& node) {
  const auto family = [](const Attribute& list) { return list.name.substr(0, list.name.find('_')); };
  return std::ranges::any_of(node.attributes, [&](const Attribute& list) {
    if (!hasWord("nodes leaf class target", family(list)) || lengthOf(&list) == 0) return false;
    const auto* tensor = list.as<TensorRef>();
    const bool holdsReals = node.is("TreeEnsemble") && list.name != "nodes_modes";
    if (tensor && ((*tensor)->dims.size() != 1 || (holdsReals && (*tensor)->type != node.input(0)->element())))
      return true;
    return std::ranges::any_of(node.attributes, [&](const Attribute& other) {
      return family(other) == family(list) && lengthOf(&other) != 0 && lengthOf(&other) != lengthOf(&list);
    });
  });
}

bool takesUnevenDiagonal(const Node& node) {
  std::vector<size_t> ranks;
  for (const Value* operand : node.inputs()) {
    if (!operand->shape()) return false;
    ranks.push_back(operand->shape()->size());
  }
  const auto equation = onnx::parseEinsum(node.stringAttribute("equation", ""), ranks);
  for (size_t index = 0; equation && index < ranks.size(); ++index) {
    const Ints& labels = equation->operands[index];
    for (int64_t axis = 0; axis < std::ssize(labels); ++axis) {
      const int64_t first = std::ranges::find(labels, labels[static_cast<size_t>(axis)]) - labels.begin();
      if (differ(size(node, index, first), size(node, index, axis))) return true;
    }
  }
  return false;
}

bool scansUnevenBatches(const Node& node) {
  for (size_t index = 2; node.version() == 8 && index < node.inputs().size(); ++index) {
    if (differ(size(node, index, 0), size(node, 1, 0))) return true;
  }
  return false;
}

constexpr Tie kOnnxTies[] = {
    {"Einsum", "a diagonal needs equal sizes", takesUnevenDiagonal},
    {"Scan", "their batches differ", scansUnevenBatches},
    {"Hardmax LogSoftmax Softmax", "its axis is 1 by default in this opset",
     [](const Node& node) { return node.version() == 11 && !node.attribute("axis") && rank(node, 0) == 1; }},
    {"Resize", "the length of its sizes must not depend on data",
     [](const Node& node) { return rank(node, 3) == 1 && size(node, 3, 0).dependsOnData(); }},
    {"CenterCropPad MeanVarianceNormalization Pad Resize Slice Squeeze Unsqueeze ReduceL1 ReduceL2 ReduceLogSum "
     "ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare",
     "its axes repeat, or are out of range", hasWrongAxes},
    {"Resize", "it needs either scales or sizes",
     [](const Node& node) { return node.version() >= 11 && isEmptyList(node, 2) == isEmptyList(node, 3); }},
    {"CenterCropPad Resize Upsample", "it needs one size or scale for each axis", missesAnAxis},
    {"Resize Upsample", "a scale is too small", hasScaleOfZero},
    {"Resize", "keep_aspect_ratio_policy needs sizes",
     [](const Node& node) {
       return isEmptyList(node, 3) && node.stringAttribute("keep_aspect_ratio_policy", "stretch") != "stretch";
     }},
    {"Resize", "exclude_outside and antialias do not suit its mode",
     [](const Node& node) {
       const std::string_view mode = node.stringAttribute("mode", "nearest");
       return isSet(node, "antialias") ? mode == "nearest" : isSet(node, "exclude_outside") && mode != "cubic";
     }},
    {"Conv ConvInteger ConvTranspose QLinearConv", "it has both pads and auto_pad",
     [](const Node& node) { return node.attribute("pads") && node.stringAttribute("auto_pad", "NOTSET") != "NOTSET"; }},
    {"AveragePool LpPool MaxPool", "its pads must be smaller than its kernel", padsBeyondKernel},
    {"Col2Im ConvTranspose DeformConv MaxUnpool", "a list has not one entry for each spatial axis",
     hasOtherSpatialAxes},
    {"MaxUnpool", "output_shape needs each axis",
     [](const Node& node) { return differ(size(node, 2, 0), rank(node, 0)); }},
    {"Constant", "it needs exactly one attribute", [](const Node& node) { return node.attributes.size() != 1; }},
    {"ConstantOfShape", "its value must have the shape [1]",
     [](const Node& node) {
       return node.attribute("value") && (*node.attributeAs<TensorRef>("value"))->dims != Ints{1};
     }},
    {"Cast CastLike", "only 8-bit floats can go without saturating",
     [](const Node& node) {
       const ElementType type = node.output()->element();
       return node.intAttribute("saturate", 1) == 0 && type != ElementType::Undefined &&
              (!isFloat(type) || elementBits(type) > 8);
     }},
    {"BitCast", "both types must have one width",
     [](const Node& node) {
       const int from = elementBits(node.input(0)->element());
       return from != 0 && from != elementBits(node.output()->element());
     }},
    {"Mod", "real numbers need fmod=1",
     [](const Node& node) {
       return isFloat(node.input(0)->element()) && !isSet(node, "fmod") && node.version() <= 13;
     }},
    {"LRN", "its size must be odd, and alpha and beta above 0",
     [](const Node& node) {
       return node.intAttribute("size", 0) % 2 == 0 || node.floatAttribute("alpha", 1) <= 0 ||
              node.floatAttribute("beta", 1) <= 0;
     }},
    {"CausalConvWithState", "its state must be one shorter than its kernel",
     [](const Node& node) {
       return differ(size(node, 3, 2), (size(node, 1, 2) - 1) * node.intAttribute("dilation", 1));
     }},
    {"ConcatFromSequence SequenceAt SequenceErase SequenceInsert SequenceLength SequenceMap", "it needs a sequence",
     [](const Node& node) {
       return node.input(0)->type.kind != TypeKind::Sequence && node.input(0)->type.kind != TypeKind::Unknown;
     }},
    {"TreeEnsemble TreeEnsembleClassifier TreeEnsembleRegressor", "its lists do not describe the same nodes or leaves",
     hasUnevenTrees},
    {"Split", "it needs either split, or a num_outputs that counts its results",
     [](const Node& node) {
       const int64_t wanted = node.input(1) ? 0 : std::ssize(node.outputs());
       return node.version() >= 18 && node.intAttribute("num_outputs", 0) != wanted;
     }},
    {"SplitToSequence", "its lengths must add up to the axis",
     [](const Node& node) {
       if (!clash::contents(node, 1)) return false;
       if (rank(node, 1) != 1) return *clash::contents(node, 1) == Dims{0};
       Dim sum = 0;
       for (const Dim length : *clash::contents(node, 1)) sum = sum + length;
       return differ(sum, size(node, 0, node.intAttribute("axis", 0)));
     }},
    {"BatchNormalization", "it has three results in training mode, and otherwise one",
     [](const Node& node) {
       return node.version() >= 14 && node.outputs().size() != (isSet(node, "training_mode") ? 3U : 1U);
     }},
    {"ReverseSequence", "its two axes are one",
     [](const Node& node) { return node.intAttribute("batch_axis", 1) == node.intAttribute("time_axis", 0); }},
    {"Reshape", "its shape has -1 twice, or a 0 that copies no size",
     [](const Node& node) {
       const Ints sizes = onnx::intsArgument(node, "shape", 1).value_or(Ints{});
       const auto last = std::ranges::find(sizes.rbegin(), sizes.rend(), 0);
       const bool overreaches = last != sizes.rend() && provablyAtMost(rank(node, 0), sizes.rend() - last - 1);
       return std::ranges::count(sizes, -1) > 1 || (overreaches && !isSet(node, "allowzero"));
     }},
    {"GatherND ScatterND", "its indices reach beyond its axes",
     [](const Node& node) {
       const int64_t batch = node.intAttribute("batch_dims", 0);
       return provablyAtMost(rank(node, 0) + 1, size(node, 1, -1) + batch) || provablyAtMost(rank(node, 1), batch);
     }},
    {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss",
     "the labels must have the shape of the scores, without axis 1",
     [](const Node& node) { return differsFrom(node, 1, 1); }},
    {"TensorScatter", "the update may differ from the cache only along its axis",
     [](const Node& node) {
       const auto axis = checkedAxis(node.intAttribute("axis", -2), node.input(0)->rank().value_or(0));
       return node.input(0)->rank() && (!axis || axis == 0 || differsFrom(node, 0, 0, axis));
     }},
    {"DFT", "the last axis holds the parts of each number",
     [](const Node& node) {
       const Dims* given = clash::contents(node, 2);
       const Dim axis = given && !given->empty() ? given->front() : node.intAttribute("axis", -2);
       return axis == -1 || rank(node, 0) == axis + 1 || clash::isOutside(axis, rank(node, 0));
     }},
    {"DFT", "a one-sided transform is from real numbers, or back to them",
     [](const Node& node) {
       return isSet(node, "onesided") && differ(size(node, 0, -1), isSet(node, "inverse") ? 2 : 1);
     }},
    {"Attention LinearAttention", "its numbers of heads do not fit its operands", hasWrongHeads},
    {"Attention", "its mask does not fit its scores", hasWrongMask},
    {"Attention", "it needs both parts of a cache, and a scale above 0",
     [](const Node& node) { return !node.input(4) != !node.input(5) || node.floatAttribute("scale", 1) <= 0; }},
    {"LinearAttention", "decay is for the gated rules, and beta for the delta rules",
     [](const Node& node) {
       const std::string_view rule = node.stringAttribute("update_rule", "gated_delta");
       return rule.starts_with("gated") == !node.input(4) || rule.ends_with("delta") == !node.input(5);
     }},
    {"RotaryEmbedding", "it needs num_heads",
     [](const Node& node) { return rank(node, 0) == 3 && !isSet(node, "num_heads"); }},
    {"SequenceInsert", "the sequence holds another type",
     [](const Node& node) {
       const auto& held = node.input(0)->type.inner;
       return held && contradict(Type::tensor(held->element), Type::tensor(node.input(1)->element()));
     }},
    {"ConcatFromSequence", "its axis is out of range",
     [](const Node& node) {
       const auto& held = node.input(0)->type.inner;
       return held && held->shape &&
              clash::isOutside(node.intAttribute("axis", 0), *held->rank() + size_t{isSet(node, "new_axis")});
     }},
    {"Scan", "its lists do not fit what it scans",
     [](const Node& node) {
       const int64_t inputs = node.intAttribute("num_scan_inputs", 0);
       const int64_t outputs = std::ssize(node.outputs()) - std::ssize(node.inputs()) + inputs;
       return rank(node, node.inputs().size() - 1) == 0 || hasOtherLength(node, "scan_input_axes", inputs) ||
              hasOtherLength(node, "scan_input_directions", inputs) ||
              hasOtherLength(node, "scan_output_axes", outputs) ||
              hasOtherLength(node, "scan_output_directions", outputs);
     }},
    {"RegexFullMatch", "it needs a pattern", [](const Node& node) { return !node.attribute("pattern"); }},
    {"LabelEncoder", "it needs one list of keys of its operand's type, and one of as many values", hasWrongLabels},
    {"TfIdfVectorizer", "it needs one pool, and a count for each length",
     [](const Node& node) {
       const int64_t longest = node.intAttribute("max_gram_length", 0);
       return !node.attribute("pool_strings") == !node.attribute("pool_int64s") ||
              longest < node.intAttribute("min_gram_length", 0) ||
              hasOtherLength(node, "weights", lengthOf(node.attribute("ngram_indexes"))) ||
              std::cmp_greater(longest, lengthOf(node.attribute("ngram_counts")));
     }},
};

}  // namespace

std::span<const Tie> onnxTies() { return kOnnxTies; }

}  // namespace netlathe
