#include "passes/opset/ir_version.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "ops/onnx/dialect.h"

namespace netlathe::onnx {
namespace {

/// Each pair is the first of a run of numbers, and the IR version that brought them.
int64_t irVersionFrom(int64_t number, std::initializer_list<std::pair<int64_t, int64_t>> runs) {
  int64_t version = 3;
  for (const auto& [first, since] : runs) {
    if (number >= first) version = since;
  }
  return version;
}

int64_t irVersionOfType(const Type& type) {
  const int64_t ofKind = type.kind == TypeKind::Optional || type.kind == TypeKind::SparseTensor ? 8 : 3;
  const int64_t ofElement = irVersionFrom(static_cast<int64_t>(type.element),
                                          {{16, 4}, {17, 9}, {21, 10}, {23, 11}, {24, 12}, {25, 13}, {27, 14}});
  return std::max({ofKind, ofElement, type.inner ? irVersionOfType(*type.inner) : 0});
}

}  // namespace

int64_t irVersionOfOpset(int64_t opset) {
  return irVersionFrom(
      opset, {{9, 4}, {10, 5}, {11, 6}, {12, 7}, {15, 8}, {19, 9}, {21, 10}, {23, 11}, {24, 12}, {25, 13}, {28, 14}});
}

int64_t neededIrVersion(const Model& model) {
  int64_t version =
      std::max(irVersionOfOpset(model.opsetVersion()),
               irVersionFrom(model.opsetVersion(kMachineLearningDomain), {{2, 6}, {3, 8}, {4, 9}, {5, 10}}));
  for (const Function* function : model.functions()) {
    version = std::max<int64_t>(version, function->attributeDefaults.empty() ? 8 : 9);
    if (!function->overload.empty()) version = std::max<int64_t>(version, 10);
  }
  for (uint32_t number = 0; number < model.valueLimit(); ++number) {
    const Value& value = *model.value(ValueId{number});
    if (value.isAlive()) version = std::max(version, irVersionOfType(value.type));
  }
  return version;
}

}  // namespace netlathe::onnx
