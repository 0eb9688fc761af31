#include "support/text.h"

#include "base/error.h"

namespace netlathe {

std::string canonicalText(const Model& model) { return printText(model, {.canonical = true}); }

std::string canonicalText(std::string_view text) { return canonicalText(*parseText(text)); }

TensorRef parseTensor(std::string_view literal) {
  return parseText(cat("graph() { return ", literal, " }"))->mainGraph()->outputs()[0]->tensor;
}

Value* valueNamed(const Model& model, std::string_view name) {
  for (uint32_t id = 0; id < model.valueLimit(); ++id) {
    Value* value = model.value(ValueId{id});
    if (value && value->isAlive() && value->name == name) return value;
  }
  fail("no value is named ", quote(name));
}

std::string errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace netlathe
