#include "formats/text/text_form.h"

#include <algorithm>
#include <array>

#include "formats/text/syntax.h"

namespace netlathe {

std::unique_ptr<Model> parseText(std::string_view text) { return buildModel(parseTextOutline(InputDocument(text))); }

std::string printText(const Model& model, const PrintOptions& options) {
  return printTextOutline(options.canonical ? canonicalOutlineOf(model) : outlineOf(model), options.canonical)
      .toString();
}

bool looksLikeText(std::string_view start) {
  constexpr std::array<std::string_view, 13> kFirstWords{
      "graph",  "function", "opset",         "ir",       "dialect", "exact", "producer", "producer_version",
      "domain", "doc",      "model_version", "metadata", "extra"};
  const std::string_view rest = withoutLeadingSpace(start);
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n(;"));
  return rest.starts_with("//") || std::ranges::find(kFirstWords, word) != kFirstWords.end();
}

Outline readText(const SourceRef& source) { return parseTextOutline(InputDocument(source, "base64(\"")); }

OutputPlan writeText(const Outline& outline) { return printTextOutline(outline, false).toPlan(); }

}  // namespace netlathe
