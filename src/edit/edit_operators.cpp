#include "edit/edit_operators.h"

#include <algorithm>

#include "analysis/summary.h"
#include "base/text.h"
#include "inspect/operator_form.h"
#include "ops/tflite/dialect.h"

namespace netlathe {
namespace {

Function* functionAround(const Model& model, const Graph* graph) {
  while (graph->parent()) graph = graph->parent();
  const auto holder = std::ranges::find(model.functions(), graph, &Function::body);
  return holder == model.functions().end() ? nullptr : *holder;
}

std::string domainOfLabel(const std::string& label) {
  const size_t dot = label.rfind('.');
  return dot == std::string::npos ? "" : label.substr(0, dot);
}

bool imports(const std::vector<Opset>& opsets, const std::string& domain) {
  return std::ranges::count(opsets, domain, &Opset::domain) > 0;
}

}  // namespace

const Operator* findLabelledOperator(const Model& model, const std::string& label, const Graph* graph) {
  return model.findOperator(domainOfLabel(label), label.substr(label.rfind('.') + 1), {}, functionAround(model, graph));
}

Opset opsetOfLabel(const Model& model, const std::string& label) {
  const std::string domain = domainOfLabel(label);
  if (canonicalDomain(domain).empty()) return {};
  return {domain, model.opsetVersion(domain) > 0 ? model.opsetVersion(domain) : usualOpset(model, domain)};
}

void importOpsetFor(Model& model, const Graph* graph, const Opset& opset) {
  if (opset.version == 0) return;
  if (!imports(model.header.opsets, opset.domain)) model.header.opsets.push_back(opset);
  Function* scope = functionAround(model, graph);
  if (scope && !imports(scope->opsets, opset.domain)) scope->opsets.push_back(opset);
}

std::string findOperatorFault(const Model& model, const Operator& op, const Graph* graph) {
  const std::string label = operatorLabel(op);
  const bool isStandard = canonicalDomain(op.domain).empty();
  const bool statesTypes = model.dialect().statesTypes();
  const Function* scope = functionAround(model, graph);
  if (!statesTypes && !isStandard && !imports(scope ? scope->opsets : model.header.opsets, op.domain)) {
    return cat("the domain of ", quote(label), " is not imported");
  }
  const bool isForeign =
      statesTypes ? op.domain == tflite::kCustomDomain : !isStandard && usualOpset(model, op.domain) == 0;
  if (op.definition || op.function || signatureOf(op) || isForeign) return {};
  return cat("the model's opsets have no operator ", quote(label), suggestion(label, addableOperators(model)));
}

}  // namespace netlathe
