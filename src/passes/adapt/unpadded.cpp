#include "passes/adapt/unpadded.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "ir/names.h"
#include "ops/onnx/dialect.h"

namespace netlathe {

void assumeNoPadding(Model& model) {
  if (&model.dialect() != &onnxDialect()) fail("--unpadded is for ONNX models");
  Graph* graph = model.mainGraph();
  const auto found = std::ranges::find(graph->inputs(), kAttentionMask, &Value::name);
  const Declaration* declared = found == graph->inputs().end() ? nullptr : (*found)->declaration.get();
  const Type type = declared && declared->type ? typeOf(*declared->type) : Type{};
  if (type.rank() != 2 || !(isInteger(type.element) || isFloat(type.element) || type.element == ElementType::Bool))
    fail("--unpadded needs an input ", quote(kAttentionMask), " with the axes batch and position");
  if (!model.findOperator({}, "ConstantOfShape")->definition) fail("--unpadded needs opset 9 or later");

  Value* mask = *found;
  Value* sizes = model.addUndefined(graph, "");
  Value* ones = model.addUndefined(graph, "");
  const std::vector<Use> uses(mask->uses().begin(), mask->uses().end());
  for (const auto& [reader, index] : uses) {
    if (!reader->isReturn()) model.setInput(reader, index, ones);
  }
  model.addNode(graph, model.findOperator({}, "Shape"), {mask}, {sizes});
  model.addNode(graph, model.findOperator({}, "ConstantOfShape"), {sizes}, {ones},
                {{"value", makeTensor(Array::fromInts(type.element, {1}, Ints{1}))}});
  assignNames(model);
  model.distrustDimNames = false;
}

}  // namespace netlathe
