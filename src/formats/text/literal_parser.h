#pragma once

#include <cstddef>

#include "formats/text/document.h"
#include "formats/text/elements.h"
#include "formats/text/lexer.h"

namespace netlathe {

/// Reads the types and tensors of the text form.
class LiteralParser {
 public:
  LiteralParser(Lexer& lexer, const InputDocument& document) : lexer_(lexer), document_(document) {}

  DeclaredType type(size_t depth = 0);
  /// Whether `tensor` applies to what comes next.
  bool atTensor();
  /// With its type, or in a short form: `3`, `0.5`, `[0, -1]`.
  TensorRef tensor();
  /// What follows the `=` of an input of that type.
  TensorRef defaultFor(const Declaration& declaration);
  Quantization quantization();

 private:
  ElementType elementType();
  DeclaredDim size();
  TensorRef typedTensor(bool mayBeSparse);
  TensorRef contents(Tensor tensor, bool mayBeSparse);
  std::string number();

  Lexer& lexer_;
  const InputDocument& document_;
  ElementReader elements_;
};

}  // namespace netlathe
