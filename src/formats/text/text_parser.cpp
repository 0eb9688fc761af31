#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "formats/text/literal_parser.h"
#include "formats/text/syntax.h"

namespace netlathe {
namespace {

constexpr std::string_view kLiteralPrefix = "literal_";

/// A number from which names for inline literals can count up without meeting a name of the text.
uint64_t firstFreeLiteral(std::string_view text) {
  uint64_t first = 0;
  for (size_t at = text.find(kLiteralPrefix); at != std::string_view::npos; at = text.find(kLiteralPrefix, at + 1)) {
    uint32_t number = 0;
    std::from_chars(text.data() + at + kLiteralPrefix.size(), text.data() + text.size(), number);
    first = std::max(first, uint64_t{number} + 1);
  }
  return first;
}

/// Adds `item` to `list` if it is a T, and `list` is empty or holds Ts.
template <typename T>
bool appendItem(AttributeValue& list, AttributeValue& item) {
  if (!std::holds_alternative<T>(item)) return false;
  if (std::holds_alternative<std::monostate>(list)) list.emplace<std::vector<T>>();
  auto* items = std::get_if<std::vector<T>>(&list);
  if (items) items->push_back(std::move(std::get<T>(item)));
  return items != nullptr;
}

/// Integers become floats in a list that has both.
void widenNumbers(AttributeValue& list, AttributeValue& item) {
  if (const auto* ints = std::get_if<Ints>(&list); ints && std::holds_alternative<float>(item)) {
    list = Floats(ints->begin(), ints->end());
  }
  if (const auto* number = std::get_if<int64_t>(&item); number && std::holds_alternative<Floats>(list)) {
    item = static_cast<float>(*number);
  }
}

class TextParser {
 public:
  explicit TextParser(const InputDocument& document)
      : lexer_(document.text()), literals_(lexer_, document), nextLiteral_(firstFreeLiteral(document.text())) {}

  Outline run() {
    try {
      return model();
    } catch (const Error& error) {
      fail(lexer_.position(), ": ", error.what());
    }
  }

 private:
  /// An ordering edge from a node that is known by its name or by that of a result.
  struct NamedEdge {
    std::string first;
    size_t second;
  };

  Outline model() {
    Outline outline;
    bool hasGraph = false;
    while (lexer_.peek().kind != TokenKind::End) {
      if (!hasGraph && lexer_.accept("graph")) {
        outline.graph = graph();
        hasGraph = true;
      } else if (lexer_.accept("function")) {
        outline.functions.push_back(function());
      } else if (!lexer_.accept(";") && !headerLine(outline)) {
        lexer_.expected(hasGraph ? "a function or the end of the text" : "'graph' or a header line");
      }
    }
    if (!hasGraph) lexer_.expected("'graph'");
    return outline;
  }

  bool headerLine(Outline& outline) {
    Header& header = outline.header;
    const auto text = [this](std::string_view key, std::string& value) {
      if (!lexer_.accept(key)) return false;
      value = lexer_.name();
      return true;
    };
    if (lexer_.accept("opset")) {
      header.opsets.push_back(opset());
    } else if (lexer_.accept("ir")) {
      header.irVersion = lexer_.integer();
    } else if (lexer_.accept("model_version")) {
      header.modelVersion = lexer_.integer();
    } else if (lexer_.accept("exact")) {
      outline.exact = true;
    } else if (lexer_.accept("metadata")) {
      header.metadata.push_back({.key = lexer_.name(), .value = lexer_.name()});
      lexer_.acceptNote("extra", header.metadata.back().extra);
    } else {
      return text("dialect", outline.dialect) || text("producer", header.producerName) ||
             text("producer_version", header.producerVersion) || text("domain", header.domain) ||
             text("doc", header.doc) || text("extra", header.extra);
    }
    return true;
  }

  Opset opset() {
    Opset result{.domain = lexer_.peek().isName() ? lexer_.name() : std::string(), .version = lexer_.integer()};
    lexer_.acceptNote("extra", result.extra);
    return result;
  }

  void operatorName(std::string& domain, std::string& type) {
    if (!lexer_.peek().isName()) lexer_.expected("an operator or a tensor");
    const bool dotted = lexer_.peek().kind == TokenKind::Word;
    type = lexer_.name();
    if (const size_t dot = type.rfind('.'); dotted && dot != std::string::npos) {
      domain = type.substr(0, dot);
      type.erase(0, dot + 1);
    }
  }

  FunctionOutline function() {
    FunctionOutline result{.body = {.name = {}}};
    operatorName(result.domain, result.name);
    inputs(result.body);
    while (lexer_.acceptNote("domain", result.domain) || lexer_.acceptNote("overload", result.overload) ||
           lexer_.acceptNote("extra", result.extra) || lexer_.acceptNote("body_extra", result.body.extra)) {
    }
    while (lexer_.peek().isName()) {
      if (lexer_.at("=", 1) || lexer_.at("@", 1)) {
        result.attributeDefaults.push_back(attribute());
      } else {
        result.attributeNames.push_back(lexer_.name());
      }
    }
    body(result.body, &result.opsets);
    return result;
  }

  GraphOutline graph() {
    if (depth_++ > kMaxNesting) fail("graphs are nested more than ", kMaxNesting, " deep");
    GraphOutline result;
    if (lexer_.peek().isName()) result.name = lexer_.name();
    inputs(result);
    lexer_.acceptNote("extra", result.extra);
    body(result, nullptr);
    --depth_;
    return result;
  }

  void inputs(GraphOutline& graph) {
    lexer_.expect("(");
    lexer_.list(")", [&] {
      const DeclarationOutline& input = graph.inputs.emplace_back(declared(lexer_.name()));
      if (lexer_.accept("=")) graph.constants.push_back({input.name, literals_.defaultFor(input.declaration)});
    });
  }

  DeclarationOutline declared(std::string name) {
    DeclarationOutline result{.name = std::move(name)};
    lexer_.acceptNote("extra", result.declaration.extra);
    if (lexer_.accept(":")) result.declaration.type = literals_.type();
    return result;
  }

  /// A value may have the name of a keyword.
  bool acceptKeyword(std::string_view word) {
    return lexer_.at(word) && !lexer_.at("=", 1) && !lexer_.at(",", 1) && !lexer_.at("(", 1) && lexer_.accept(word);
  }

  bool atEndOfStatement() { return lexer_.at(";") || lexer_.at("}") || lexer_.peek().startsLine; }

  void body(GraphOutline& graph, std::vector<Opset>* opsets) {
    lexer_.expect("{");
    std::vector<NamedEdge> edges;
    while (!lexer_.accept("}")) {
      if (lexer_.accept(";")) continue;
      if (acceptKeyword("return")) {
        while (!lexer_.at(";") && !lexer_.at("}")) {
          graph.outputs.push_back(declared(operand(graph)));
          if (!lexer_.accept(",")) break;
        }
      } else if (acceptKeyword("declare")) {
        graph.declarations.push_back(declared(lexer_.name()));
      } else if (acceptKeyword("given")) {
        GivenType& given = graph.givenTypes.emplace_back(GivenType{.name = lexer_.name()});
        lexer_.expect(":");
        given.type = literals_.type();
        if (!atEndOfStatement()) given.quantization = literals_.quantization();
      } else if (opsets && acceptKeyword("opset")) {
        opsets->push_back(opset());
      } else {
        definition(graph, edges);
      }
      if (!atEndOfStatement()) lexer_.expected("the end of the statement");
    }
    if (!edges.empty()) addEdges(graph, edges);
  }

  std::string valueName() { return lexer_.accept("_") ? std::string() : lexer_.name(); }

  std::string addConstant(GraphOutline& graph, std::string name) {
    if (name.empty()) name = cat(kLiteralPrefix, nextLiteral_++);
    graph.constants.push_back({name, literals_.tensor()});
    return name;
  }

  std::string operand(GraphOutline& graph) { return literals_.atTensor() ? addConstant(graph, {}) : valueName(); }

  void definition(GraphOutline& graph, std::vector<NamedEdge>& edges) {
    if (!lexer_.peek().isName()) lexer_.expected("a statement or '}'");
    NodeOutline node;
    if (!lexer_.at("(", 1)) {
      node.outputs.push_back(valueName());
      while (lexer_.accept(",")) node.outputs.push_back(valueName());
      lexer_.expect("=");
    }
    if (node.outputs.size() == 1 && literals_.atTensor()) {
      addConstant(graph, std::move(node.outputs[0]));
      return;
    }
    operatorName(node.domain, node.op);
    lexer_.expect("(");
    lexer_.list(")", [&] { node.inputs.push_back(operand(graph)); });
    while (true) {
      if (lexer_.acceptNote("after")) {
        lexer_.list(")", [&] {
          if (lexer_.peek().isName()) return edges.push_back({lexer_.name(), graph.nodes.size()});
          node.after.push_back(lexer_.integer());
        });
      } else if (atAttribute()) {
        node.attributes.push_back(attribute());
      } else if (!lexer_.acceptNote("name", node.name) && !lexer_.acceptNote("domain", node.domain) &&
                 !lexer_.acceptNote("overload", node.overload) && !lexer_.acceptNote("extra", node.extra)) {
        break;
      }
    }
    graph.nodes.push_back(std::move(node));
  }

  static void addEdges(GraphOutline& graph, const std::vector<NamedEdge>& edges) {
    std::unordered_map<std::string_view, size_t> positions;
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
      positions.emplace(graph.nodes[i].name, i);
      for (const std::string& result : graph.nodes[i].outputs) positions[result] = i;
    }
    for (const NamedEdge& edge : edges) {
      const auto found = positions.find(edge.first);
      if (found == positions.end()) fail("@after names ", quote(edge.first), ", which is no node of this graph");
      graph.nodes[edge.second].after.push_back(static_cast<int64_t>(found->second));
    }
  }

  /// On a new line, `name=value` goes on with the node, while `name = value` and `name=Op(...)` are statements.
  bool atAttribute() {
    if (!lexer_.peek().isName()) return false;
    if (!lexer_.peek().startsLine) return lexer_.at("=", 1) || lexer_.at("@", 1);
    return lexer_.at("=", 1) && (lexer_.at("graph", 2) || (!lexer_.peek(1).followsSpace && !lexer_.at("(", 3)));
  }

  AttributeOutline attribute() {
    AttributeOutline result{.name = lexer_.name()};
    lexer_.acceptNote("extra", result.extra);
    lexer_.expect("=");
    if (lexer_.accept("$")) {
      AttributeReference reference{.name = lexer_.name()};
      lexer_.expect(":");
      reference.kind = readAttributeKind(lexer_.next().text);
      result.value = std::move(reference);
    } else if (startList(result.value)) {
      lexer_.list("]", [&] { appendToList(result); });
      if (std::holds_alternative<std::monostate>(result.value)) result.value = Ints();
    } else if (!lexer_.accept("none")) {
      result.value = item(result);
    }
    return result;
  }

  /// A word before the bracket tells the kind of a list, as an empty one needs.
  bool startList(AttributeValue& list) {
    if (lexer_.accept("floats")) {
      list = Floats();
    } else if (lexer_.accept("strings")) {
      list = Strings();
    } else if (lexer_.accept("tensors")) {
      list = std::vector<TensorRef>();
    } else if (lexer_.accept("graphs")) {
      list = std::vector<Graph*>();
    } else if (lexer_.accept("types")) {
      list = std::vector<DeclaredTypeRef>();
    } else {
      return lexer_.accept("[");
    }
    lexer_.expect("[");
    return true;
  }

  void appendToList(AttributeOutline& attribute) {
    AttributeValue& list = attribute.value;
    AttributeValue next = item(attribute);
    widenNumbers(list, next);
    if (!appendItem<int64_t>(list, next) && !appendItem<float>(list, next) && !appendItem<std::string>(list, next) &&
        !appendItem<TensorRef>(list, next) && !appendItem<Graph*>(list, next) &&
        !appendItem<DeclaredTypeRef>(list, next)) {
      fail("the items of a list must be of one kind");
    }
  }

  AttributeValue item(AttributeOutline& attribute) {
    const Token first = lexer_.peek();
    if (first.kind == TokenKind::String) return lexer_.name();
    if (first.kind == TokenKind::Number) {
      return looksLikeInteger(first.text) ? AttributeValue(lexer_.integer()) : readFloat(lexer_.next().text);
    }
    if (lexer_.accept("graph")) {
      attribute.graphs.push_back(graph());
      return AttributeValue(std::in_place_type<Graph*>);
    }
    if (lexer_.accept("type")) return std::make_shared<const DeclaredType>(literals_.type());
    const std::optional<ElementType> element = readElementType(first.text);
    if (!element) lexer_.expected("the value of an attribute");
    if (literals_.atTensor()) return literals_.tensor();
    lexer_.next();
    return static_cast<int64_t>(*element);
  }

  Lexer lexer_;
  LiteralParser literals_;
  uint64_t nextLiteral_;
  size_t depth_ = 0;
};

}  // namespace

Outline parseTextOutline(const InputDocument& document) { return TextParser(document).run(); }

DeclaredType readType(std::string_view text) {
  const InputDocument document(text);
  Lexer lexer(document.text());
  DeclaredType type = LiteralParser(lexer, document).type();
  if (lexer.peek().kind != TokenKind::End) lexer.expected("the end of the type");
  return type;
}

}  // namespace netlathe
