#include "files/outline_file.h"

#include <algorithm>
#include <utility>

#include "analysis/inference.h"
#include "ir/clone.h"
#include "ir/verifier.h"

namespace netlathe {
namespace {

bool hasUntypedOutput(const Model& model) {
  return std::ranges::any_of(model.mainGraph()->outputDeclarations,
                             [](const Declaration& declaration) { return !declaration.type; });
}

}  // namespace

std::unique_ptr<Model> completeModel(Outline outline) {
  const bool exact = outline.exact;
  std::unique_ptr<Model> model = buildModel(std::move(outline));
  if (exact || !hasUntypedOutput(*model) || findFault(*model)) return model;

  // Inference sorts the nodes, so it works on a copy.
  const std::unique_ptr<Model> inferred = cloneModel(*model);
  inferModel(*inferred);
  std::vector<Declaration>& declarations = model->mainGraph()->outputDeclarations;
  for (size_t i = 0; i < declarations.size(); ++i) {
    const Type& type = inferred->mainGraph()->outputs()[i]->type;
    if (!declarations[i].type && type.kind != TypeKind::Unknown) declarations[i].type = declare(type);
  }
  return model;
}

Outline outlineForFile(const Model& model) {
  Outline outline = outlineOf(model);
  outline.exact = outline.exact || hasUntypedOutput(model);
  return outline;
}

}  // namespace netlathe
