#include "formats/text/literal_parser.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "formats/outline/outline.h"

namespace netlathe {

DeclaredType LiteralParser::type(size_t depth) {
  if (depth > kMaxNesting) fail("types are nested more than ", kMaxNesting, " deep");
  DeclaredType declared;
  const auto readInner = [&] {
    if (!lexer_.at(">")) declared.inner = std::make_shared<const DeclaredType>(type(depth + 1));
    lexer_.expect(">");
  };
  if (lexer_.at("seq") || lexer_.at("optional")) {
    declared.kind = lexer_.next().text == "seq" ? TypeKind::Sequence : TypeKind::Optional;
    lexer_.expect("<");
    readInner();
  } else if (lexer_.accept("map")) {
    declared.kind = TypeKind::Map;
    lexer_.expect("<");
    declared.element = elementType();
    lexer_.accept(",");
    readInner();
  } else if (lexer_.accept("opaque")) {
    declared.kind = TypeKind::Opaque;
  } else if (!lexer_.accept("?")) {
    const bool sparse = lexer_.accept("sparse");
    declared.kind = sparse ? TypeKind::SparseTensor : TypeKind::Tensor;
    if (sparse) lexer_.expect("<");
    declared.element = elementType();
    if (lexer_.accept("[")) {
      auto& sizes = declared.shape.emplace();
      lexer_.list("]", [&] { sizes.push_back(size()); });
    }
    if (sparse) lexer_.expect(">");
  }
  while (lexer_.acceptNote("extra", declared.extra) || lexer_.acceptNote("kind_extra", declared.kindExtra) ||
         lexer_.acceptNote("shape_extra", declared.shapeExtra)) {
  }
  return declared;
}

ElementType LiteralParser::elementType() {
  const std::optional<ElementType> element = readElementType(lexer_.peek().text);
  if (!element) lexer_.expected("a type such as f32");
  lexer_.next();
  return *element;
}

DeclaredDim LiteralParser::size() {
  DeclaredDim dim;
  if (!lexer_.accept("?")) {
    if (lexer_.peek().kind == TokenKind::Number) dim.number = lexer_.integer();
    if (lexer_.peek().isName()) dim.name = lexer_.name();
    if (!dim.number && !dim.name) lexer_.expected("a size");
  }
  lexer_.acceptNote("extra", dim.extra);
  return dim;
}

bool LiteralParser::atTensor() {
  const Token first = lexer_.peek();
  return first.kind == TokenKind::Number || first.text == "[" || (first.kind == TokenKind::Word && lexer_.at("[", 1));
}

std::string LiteralParser::number() {
  if (lexer_.peek().kind != TokenKind::Number && !lexer_.at("true") && !lexer_.at("false")) lexer_.expected("a number");
  return std::string(lexer_.next().text);
}

TensorRef LiteralParser::tensor() {
  if (lexer_.peek().kind == TokenKind::Word) return typedTensor(true);
  Tensor result;
  Strings words;
  if (lexer_.accept("[")) {
    lexer_.list("]", [&] { words.push_back(number()); });
    result.dims = {static_cast<int64_t>(words.size())};
  } else {
    words.push_back(number());
  }
  result.type = std::ranges::all_of(words, looksLikeInteger) ? ElementType::Int64 : ElementType::Float32;
  elements_.read(result, std::move(words));
  return checkedTensor(std::move(result));
}

TensorRef LiteralParser::defaultFor(const Declaration& declaration) {
  if (atTensor()) return tensor();
  const Type declared = declaration.type ? typeOf(*declaration.type) : Type();
  std::optional<Ints> dims = declared.staticShape();
  if (!dims) lexer_.expected("a tensor with its own type and sizes");
  return contents({.type = declared.element, .dims = std::move(*dims)}, true);
}

TensorRef LiteralParser::typedTensor(bool mayBeSparse) {
  Tensor result{.type = elementType()};
  lexer_.expect("[");
  lexer_.list("]", [&] { result.dims.push_back(lexer_.integer()); });
  return contents(std::move(result), mayBeSparse);
}

TensorRef LiteralParser::contents(Tensor tensor, bool mayBeSparse) {
  std::string encoding(spellEncoding(Encoding::Raw));
  while (lexer_.acceptNote("name", tensor.name) || lexer_.acceptNote("stored", encoding) ||
         lexer_.acceptNote("extra", tensor.extra)) {
  }
  tensor.encoding = readEncoding(encoding);
  if (lexer_.accept("random")) {
    elements_.randomize(tensor);
  } else if (lexer_.accept("base64")) {
    lexer_.expect("(");
    tensor.payload = document_.decode(lexer_.name());
    lexer_.expect(")");
  } else if (mayBeSparse && lexer_.accept("sparse")) {
    lexer_.expect("(");
    SparseParts& parts = tensor.sparse.emplace(SparseParts{.values = typedTensor(false)});
    if (lexer_.accept(",")) parts.indices = typedTensor(false);
    lexer_.expect(")");
  } else {
    lexer_.expect("{");
    Strings words;
    lexer_.list("}", [&] { words.push_back(tensor.type == ElementType::String ? lexer_.name() : number()); });
    elements_.read(tensor, std::move(words));
  }
  return checkedTensor(std::move(tensor));
}

Quantization LiteralParser::quantization() {
  const auto key = [this](std::string_view name) {
    lexer_.expect(name);
    lexer_.expect("=");
  };
  Quantization result;
  key("scales");
  lexer_.expect("[");
  lexer_.list("]", [&] { result.scales.push_back(readFloat(number())); });
  key("zero_points");
  lexer_.expect("[");
  lexer_.list("]", [&] { result.zeroPoints.push_back(lexer_.integer()); });
  key("axis");
  result.axis = lexer_.integer();
  return result;
}

}  // namespace netlathe
