#include "formats/text/text_form.h"

#include "formats/text/syntax.h"

namespace netlathe {

std::unique_ptr<Model> parseText(std::string_view text) { return buildModel(parseTextOutline(InputDocument(text))); }

std::string printText(const Model& model, const PrintOptions& options) {
  return printTextOutline(options.canonical ? canonicalOutlineOf(model) : outlineOf(model), options.canonical)
      .toString();
}

}  // namespace netlathe
