#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "formats/text/elements.h"
#include "formats/text/lexer.h"
#include "formats/text/syntax.h"

namespace netlathe {
namespace {

std::string spellName(std::string_view name) {
  constexpr std::array<std::string_view, 6> kReserved{"_", "return", "declare", "given", "opset", "graph"};
  return isWord(name) && std::ranges::find(kReserved, name) == kReserved.end() ? std::string(name) : spellString(name);
}

std::string spellNote(std::string_view key, std::string_view value) {
  return value.empty() ? std::string() : cat(" @", key, '(', spellName(value), ')');
}

std::string spellSize(const DeclaredDim& dim) {
  Strings words;
  if (dim.number) words.push_back(cat(*dim.number));
  if (dim.name) words.push_back(spellName(*dim.name));
  return (words.empty() ? "?" : join(words, " ")) + spellNote("extra", dim.extra);
}

std::string spellBareType(const DeclaredType& type) {
  const std::string inner = type.inner ? spellType(*type.inner) : std::string();
  std::string tensor = spellElementType(type.element);
  if (type.shape) {
    Strings sizes;
    for (const DeclaredDim& dim : *type.shape) sizes.push_back(spellSize(dim));
    tensor += cat('[', join(sizes, ","), ']');
  }
  switch (type.kind) {
    case TypeKind::Tensor:
      return tensor;
    case TypeKind::SparseTensor:
      return cat("sparse<", tensor, '>');
    case TypeKind::Sequence:
      return cat("seq<", inner, '>');
    case TypeKind::Optional:
      return cat("optional<", inner, '>');
    case TypeKind::Map:
      return cat("map<", spellElementType(type.element), ", ", inner, '>');
    case TypeKind::Opaque:
      return "opaque";
    case TypeKind::Unknown:
      break;
  }
  return "?";
}

/// The operator as it stands before the operands, and the note that follows them if its domain does not fit there.
std::pair<std::string, std::string> spellOperator(const std::string& domain, const std::string& type) {
  const std::string whole = domain.empty() ? type : cat(domain, '.', type);
  if (type.find('.') == std::string::npos && spellName(whole) == whole) return {whole, ""};
  return {spellString(type), spellNote("domain", domain)};
}

class TextPrinter {
 public:
  explicit TextPrinter(bool canonical) : canonical_(canonical) {}

  OutputDocument run(const Outline& outline) {
    header(outline);
    item(outline.graph);
    for (const FunctionOutline& one : outline.functions) function(one);
    put('\n');
    return std::move(out_);
  }

 private:
  template <typename... Parts>
  void put(const Parts&... parts) {
    (appendPart(out_.text, parts), ...);
  }

  void newLine() {
    put('\n');
    out_.text.append(2 * depth_, ' ');
  }

  template <typename Items, typename PutItem>
  void separated(const Items& items, std::string_view separator, PutItem putItem) {
    bool first = true;
    for (const auto& one : items) {
      if (!std::exchange(first, false)) put(separator);
      putItem(one);
    }
  }

  static std::string spellOpset(const Opset& opset) {
    return cat("opset ", opset.domain.empty() ? "" : spellName(opset.domain) + ' ', opset.version,
               spellNote("extra", opset.extra));
  }

  void header(const Outline& outline) {
    const Header& header = outline.header;
    const auto text = [this](std::string_view key, const std::string& value) {
      if (!value.empty()) put(key, ' ', spellString(value), '\n');
    };
    if (outline.dialect != kDefaultDialect) text("dialect", outline.dialect);
    if (outline.exact) put("exact\n");
    if (header.irVersion != kDefaultIrVersion) put("ir ", header.irVersion, '\n');
    for (const Opset& opset : header.opsets) put(spellOpset(opset), '\n');
    text("producer", header.producerName);
    text("producer_version", header.producerVersion);
    text("domain", header.domain);
    if (header.modelVersion != 0) put("model_version ", header.modelVersion, '\n');
    text("doc", header.doc);
    for (const MetadataEntry& entry : header.metadata) {
      put("metadata ", spellString(entry.key), ' ', spellString(entry.value), spellNote("extra", entry.extra), '\n');
    }
    text("extra", header.extra);
  }

  void function(const FunctionOutline& function) {
    const auto [name, domainNote] = spellOperator(function.domain, function.name);
    put("\nfunction ", name);
    const size_t defaults = inputs(function.body);
    put(domainNote, spellNote("overload", function.overload), spellNote("extra", function.extra),
        spellNote("body_extra", function.body.extra));
    for (const std::string& attributeName : function.attributeNames) put(' ', spellName(attributeName));
    for (const AttributeOutline& one : function.attributeDefaults) attribute(one);
    body(function.body, defaults, function.opsets);
  }

  void declared(const Declaration& declaration) {
    put(spellNote("extra", declaration.extra));
    if (declaration.type) put(": ", spellType(*declaration.type));
  }

  /// Tells how many of the constants it printed as defaults: they must keep their order among the others.
  size_t inputs(const GraphOutline& graph) {
    size_t defaults = 0;
    put('(');
    separated(graph.inputs, ", ", [&](const DeclarationOutline& input) {
      put(spellName(input.name));
      declared(input.declaration);
      if (defaults == graph.constants.size() || graph.constants[defaults].name != input.name) return;
      const TensorRef& tensor = graph.constants[defaults++].tensor;
      const Type type = input.declaration.type ? typeOf(*input.declaration.type) : Type();
      put(" =");
      if (type.element != tensor->type || type.staticShape() != tensor->dims) put(' ', spellTensorType(*tensor));
      contents(*tensor);
    });
    put(')');
    return defaults;
  }

  void body(const GraphOutline& graph, size_t defaults, const std::vector<Opset>& opsets) {
    const auto constants = std::span(graph.constants).subspan(defaults);
    put(" {");
    ++depth_;
    for (const Opset& opset : opsets) {
      newLine();
      put(spellOpset(opset));
    }
    for (const ConstantOutline& one : constants) {
      if (canonical_) {
        inlined_.emplace(one.name, one.tensor);
      } else {
        constant(spellName(one.name), one.tensor);
      }
    }
    for (const NodeOutline& one : graph.nodes) node(one, graph);
    declarations(graph);
    for (const DeclarationOutline& output : graph.outputs) read_.insert(output.name);
    for (const ConstantOutline& one : constants) {
      if (canonical_ && !read_.contains(one.name)) constant("_", one.tensor);
    }
    newLine();
    put(graph.outputs.empty() ? "return" : "return ");
    separated(graph.outputs, ", ", [this](const DeclarationOutline& output) {
      operand(output.name);
      declared(output.declaration);
    });
    --depth_;
    newLine();
    put('}');
  }

  void declarations(const GraphOutline& graph) {
    for (const DeclarationOutline& one : graph.declarations) {
      newLine();
      put("declare ", spellName(one.name));
      declared(one.declaration);
    }
    for (const GivenType& given : graph.givenTypes) {
      newLine();
      put("given ", spellName(given.name), ": ", spellType(given.type));
      if (!given.quantization) continue;
      put(" scales=[");
      separated(given.quantization->scales, ",", [this](float scale) { item(scale); });
      put("] zero_points=[", join(given.quantization->zeroPoints, ","), "] axis=", given.quantization->axis);
    }
  }

  void constant(std::string_view name, const TensorRef& tensor) {
    newLine();
    put(name, " = ");
    item(tensor);
  }

  void operand(const std::string& name) {
    if (const auto found = inlined_.find(name); found != inlined_.end()) {
      read_.insert(name);
      item(found->second);
    } else {
      put(name.empty() ? "_" : spellName(name));
    }
  }

  void node(const NodeOutline& node, const GraphOutline& graph) {
    newLine();
    separated(node.outputs, ", ", [this](const std::string& name) { operand(name); });
    const auto [op, domainNote] = spellOperator(node.domain, node.op);
    put(node.outputs.empty() ? "" : " = ", op, '(');
    separated(node.inputs, ", ", [this](const std::string& name) { operand(name); });
    put(')', domainNote, spellNote("overload", node.overload), spellNote("name", node.name),
        spellNote("extra", node.extra));
    if (!node.after.empty()) {
      put(" @after(");
      separated(node.after, ", ", [&](int64_t position) {
        const Strings& results = graph.nodes[static_cast<size_t>(position)].outputs;
        put(results.empty() || results[0].empty() ? cat(position) : spellName(results[0]));
      });
      put(')');
    }
    for (const AttributeOutline& one : node.attributes) attribute(one);
  }

  void attribute(const AttributeOutline& attribute) {
    put(' ', spellName(attribute.name), spellNote("extra", attribute.extra), '=');
    const auto* number = std::get_if<int64_t>(&attribute.value);
    if (attribute.name == "to" && number && *number > 0 && *number <= UINT8_MAX) {
      put(spellElementType(static_cast<ElementType>(*number)));
      return;
    }
    std::visit(
        [&]<typename T>(const T& value) {
          if constexpr (std::is_same_v<T, Graph*>) {
            item(attribute.graphs[0]);
          } else if constexpr (std::is_same_v<T, std::vector<Graph*>>) {
            list(attribute.graphs, "graphs");
          } else {
            item(value);
          }
        },
        attribute.value);
  }

  template <typename T>
  void list(const std::vector<T>& items, std::string_view kindWhenEmpty) {
    put(items.empty() ? kindWhenEmpty : "", '[');
    separated(items, ",", [this](const T& one) { item(one); });
    put(']');
  }

  void item(std::monostate /*nothing*/) { put("none"); }
  void item(int64_t number) { put(number); }
  void item(float number) { put(spellFloat(number)); }
  void item(const std::string& text) { put(spellString(text)); }
  void item(const DeclaredTypeRef& type) { put("type ", spellType(*type)); }
  void item(const Ints& items) { list(items, ""); }
  void item(const Floats& items) { list(items, "floats"); }
  void item(const Strings& items) { list(items, "strings"); }
  void item(const std::vector<TensorRef>& items) { list(items, "tensors"); }
  void item(const std::vector<DeclaredTypeRef>& items) { list(items, "types"); }

  void item(const AttributeReference& reference) {
    put('$', spellName(reference.name), ':', spellAttributeKind(reference.kind));
  }

  void item(const GraphOutline& graph) {
    put("graph", graph.name == kDefaultGraphName ? "" : ' ' + spellName(graph.name));
    const size_t defaults = inputs(graph);
    put(spellNote("extra", graph.extra));
    body(graph, defaults, {});
  }

  void item(const TensorRef& tensor) {
    put(spellTensorType(*tensor));
    contents(*tensor);
  }

  static std::string spellTensorType(const Tensor& tensor) {
    return cat(spellElementType(tensor.type), '[', join(tensor.dims, ","), ']');
  }

  void contents(const Tensor& tensor) {
    if (!canonical_) {
      put(spellNote("name", tensor.name), spellNote("extra", tensor.extra));
      if (tensor.encoding != Encoding::Raw) put(spellNote("stored", spellEncoding(tensor.encoding)));
    }
    if (tensor.sparse) {
      put(" sparse(");
      item(tensor.sparse->values);
      if (tensor.sparse->indices) {
        put(", ");
        item(tensor.sparse->indices);
      }
      put(')');
    } else if (tensor.type == ElementType::String) {
      put(" {");
      separated(tensor.strings, ", ", [this](const std::string& text) { item(text); });
      put('}');
    } else if (const std::optional<Strings> words = speller_.spell(tensor)) {
      put(" {", join(*words), '}');
    } else {
      put(" base64(\"");
      if (tensor.payload) out_.appendBase64(tensor.payload);
      put("\")");
    }
  }

  bool canonical_;
  OutputDocument out_;
  ElementSpeller speller_;
  size_t depth_ = 0;
  /// In canonical mode: the constants, and which of them something reads.
  std::unordered_map<std::string_view, TensorRef> inlined_;
  std::unordered_set<std::string_view> read_;
};

}  // namespace

std::string spellType(const DeclaredType& type) {
  return cat(spellBareType(type), spellNote("extra", type.extra), spellNote("kind_extra", type.kindExtra),
             spellNote("shape_extra", type.shapeExtra));
}

OutputDocument printTextOutline(const Outline& outline, bool canonical) { return TextPrinter(canonical).run(outline); }

}  // namespace netlathe
