#include "ops/tflite/dialect.h"

#include <charconv>
#include <deque>
#include <vector>

#include "base/text.h"
#include "ops/tflite/definitions.h"
#include "ops/tflite/schema.h"

namespace netlathe {
namespace tflite {
namespace {

/// ONNX's numbers for the types of attributes.
uint8_t attributeKindOf(const Field& field) {
  constexpr uint8_t kFloat = 1;
  constexpr uint8_t kInt = 2;
  constexpr uint8_t kString = 3;
  constexpr uint8_t kFloats = 6;
  constexpr uint8_t kInts = 7;
  if (field.form == FieldForm::Text || !field.enumeration.empty()) return kString;
  if (field.form == FieldForm::Vector) return isFloat(field.element) ? kFloats : kInts;
  return isFloat(field.element) ? kFloat : kInt;
}

/// A builtin operator with a known meaning.
struct KnownBuiltin {
  OpDef definition;
  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
  std::vector<AttributeSignature> attributes;
  Signature signature;
};

std::vector<Parameter> parametersFor(std::string_view letters) {
  std::vector<Parameter> parameters;
  for (const char letter : letters) {
    const Presence ifNotRequired = letter == '?' ? Presence::Optional : Presence::Variadic;
    parameters.push_back({~TypeSet{0}, letter == 'x' ? Presence::Required : ifNotRequired, 0});
  }
  return parameters;
}

class TfliteDialect final : public Dialect {
 public:
  TfliteDialect() : byCode_(builtins().size()) {
    for (const Family& family : families()) {
      for (const std::string_view name : splitWords(family.definition.name)) define(name, family);
    }
  }

  std::string_view name() const override { return "tflite"; }
  bool statesTypes() const override { return true; }
  bool keepsFunctions() const override { return true; }

  void resolve(Operator& op, std::span<const Opset> /*opsets*/) const override {
    op.isStandard = op.domain.empty();
    op.version = op.overload.empty() ? 1 : 0;
    if (op.overload.starts_with('v')) std::from_chars(&op.overload[1], &op.overload[op.overload.size()], op.version);
    const std::optional<int32_t> code = op.isStandard ? builtinCode(op.type) : std::nullopt;
    if (!code || op.version < 1 || op.version > builtins()[static_cast<size_t>(*code)].newestVersion) return;
    if (const KnownBuiltin* known = byCode_[static_cast<size_t>(*code)]) {
      op.definition = &known->definition;
      op.signature = &known->signature;
    }
  }

 private:
  void define(std::string_view type, const Family& family) {
    const auto code = static_cast<size_t>(builtinCode(type).value());
    KnownBuiltin& known = known_.emplace_back(
        KnownBuiltin{family.definition, parametersFor(family.operands), parametersFor(family.results)});
    known.definition.name = type;
    if (const Table* options = optionsOf(builtins()[code])) {
      for (const Field& field : options->fields)
        known.attributes.push_back({field.name, attributeKindOf(field), false});
    }
    known.signature = {{}, type, 1, known.inputs, known.outputs, known.attributes};
    byCode_[code] = &known;
  }

  std::deque<KnownBuiltin> known_;
  std::vector<const KnownBuiltin*> byCode_;
};

}  // namespace

std::string overloadFor(int64_t version) { return version == 1 ? std::string() : cat('v', version); }

std::vector<Graph*> subgraphsOf(const Model& model) {
  std::vector<Graph*> graphs{model.mainGraph()};
  for (const Function* function : model.functions()) graphs.push_back(function->body);
  return graphs;
}

void orderStatefulNodes(Model& model) {
  for (const Graph* graph : subgraphsOf(model)) {
    Node* previous = nullptr;
    for (Node* node : graph->nodes()) {
      const OpDef* definition = node->op().definition;
      if (definition && (definition->traits & kChangesState) == 0 && !node->attribute(kUsesVariable)) continue;
      if (previous) model.addOrderingEdge(previous, node);
      previous = node;
    }
  }
}

}  // namespace tflite

const Dialect& tfliteDialect() {
  static const tflite::TfliteDialect dialect;
  return dialect;
}

}  // namespace netlathe
