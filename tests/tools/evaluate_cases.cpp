// Evaluates and infers ONNX models for the Python tests. Each line of the input is a case in JSON, with a model in
// hexadecimal and its inputs. Each line of the output holds the results, or why there are none, and what inference
// says about the outputs under several kinds of knowledge about the inputs.

#include <iostream>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/evaluator.h"
#include "analysis/inference.h"
#include "formats/onnx/onnx_format.h"

namespace netlathe {
namespace {

using nlohmann::json;

constexpr std::string_view kHexDigits = "0123456789abcdef";

Bytes fromHex(const std::string& text) {
  Bytes bytes(text.size() / 2);
  for (size_t index = 0; index < bytes.size(); ++index) {
    bytes[index] =
        static_cast<uint8_t>((kHexDigits.find(text[2 * index]) * 16) + kHexDigits.find(text[(2 * index) + 1]));
  }
  return bytes;
}

std::string toHex(const Bytes& bytes) {
  std::string text;
  for (const uint8_t byte : bytes) text += {kHexDigits[byte / 16], kHexDigits[byte % 16]};
  return text;
}

Datum readDatum(const json& encoded) {
  if (encoded.contains("items")) {
    Datum datum{.kind = encoded["kind"] == "sequence" ? TypeKind::Sequence : TypeKind::Optional};
    for (const json& item : encoded["items"]) datum.items.push_back(readDatum(item));
    return datum;
  }
  Array array(encoded["element"].get<ElementType>(), encoded["shape"].get<Ints>());
  if (array.type() == ElementType::String) {
    std::ranges::copy(encoded["strings"].get<Strings>(), array.strings().begin());
  } else {
    unpackElements(array.type(), fromHex(encoded["bytes"].get<std::string>()), array.bytes());
  }
  return Datum::tensor(std::move(array));
}

std::string kindName(TypeKind kind) {
  static const Strings kNames{"unknown", "tensor", "sequence", "optional", "map", "sparse", "opaque"};
  return kNames[static_cast<size_t>(kind)];
}

json writeDatum(const Datum& datum) {
  json encoded{{"kind", kindName(datum.kind)}};
  if (!datum.array) {
    encoded["items"] = json::array();
    for (const Datum& item : datum.items) encoded["items"].push_back(writeDatum(item));
    return encoded;
  }
  const TensorRef tensor = makeTensor(*datum.array);
  Bytes bytes(tensor->payload ? tensor->payload->size() : 0);
  if (!bytes.empty()) tensor->payload->read(0, bytes);
  encoded.update(
      {{"element", tensor->type}, {"shape", tensor->dims}, {"strings", tensor->strings}, {"bytes", toHex(bytes)}});
  return encoded;
}

using SymbolValues = std::map<const Polynomial*, int64_t>;

/// Numbers, with null for each that does not follow from the sizes of the inputs.
json writeDims(const std::optional<Dims>& dims, const SymbolValues& symbols) {
  if (!dims) return nullptr;
  json encoded = json::array();
  for (const Dim dim : *dims) {
    const std::optional<int64_t> number = substitute(dim, [&](Dim symbol) {
      const auto found = symbols.find(symbol.polynomial());
      return found == symbols.end() ? std::nullopt : std::optional(found->second);
    });
    encoded.push_back(
        {{"value", number ? json(*number) : json()}, {"min", dim.bounds().min}, {"max", dim.bounds().max}});
  }
  return encoded;
}

json writeType(const Type& type, const SymbolValues& symbols) {
  return {{"kind", kindName(type.kind)},
          {"element", type.element},
          {"shape", writeDims(type.shape, symbols)},
          {"inner", type.inner ? writeType(*type.inner, symbols) : json()}};
}

enum class Sizes : uint8_t { Declared, Symbols, NoRank };
enum class Constants : uint8_t { None, Small, All };

void declareInput(Model& model, Value* input, const Array& array, Sizes sizes, Constants constants) {
  const bool isSmall = array.rank() <= 1 && array.count() <= 8;
  if (constants == Constants::All || (constants == Constants::Small && isSmall)) {
    return model.defineAsConstant(input, makeTensor(array));
  }
  if (sizes == Sizes::Declared) return;
  DeclaredType type{.kind = TypeKind::Tensor, .element = array.type()};
  if (sizes == Sizes::Symbols) {
    type.shape.emplace();
    for (size_t axis = 0; axis < array.rank(); ++axis) type.shape->push_back({.name = cat(input->name, '_', axis)});
  }
  input->declaration = std::make_shared<Declaration>(Declaration{type});
}

json inferOutputs(const SourceRef& source, const std::vector<Datum>& data, Sizes sizes, Constants constants) {
  const std::unique_ptr<Model> model = readOnnx(source, {});
  const Values inputs(model->mainGraph()->inputs().begin(), model->mainGraph()->inputs().end());
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (data[index].array) declareInput(*model, inputs[index], *data[index].array, sizes, constants);
  }
  inferModel(*model);
  SymbolValues symbols;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const Dims* shape = data[index].array ? inputs[index]->shape() : nullptr;
    for (size_t axis = 0; shape && axis < std::min(shape->size(), data[index].array->rank()); ++axis) {
      symbols[(*shape)[axis].polynomial()] = data[index].array->dims()[axis];
    }
  }
  json facts = json::array();
  for (const Value* output : model->mainGraph()->outputs()) {
    facts.push_back(writeType(output->type, symbols));
    facts.back()["contents"] = writeDims(output->contents, symbols);
  }
  return facts;
}

json runCase(const json& request) {
  const SourceRef source = memorySource("case.onnx", fromHex(request["model"].get<std::string>()));
  std::vector<Datum> inputs;
  for (const json& input : request["inputs"]) inputs.push_back(readDatum(input));
  json response;
  try {
    for (const Datum& output : evaluateModel(*readOnnx(source, {}), inputs))
      response["outputs"].push_back(writeDatum(output));
  } catch (const Declined& declined) {
    response["declined"] = declined.what();
  }
  response["inferred"] = {
      {"declared inputs", inferOutputs(source, inputs, Sizes::Declared, Constants::None)},
      {"constant inputs", inferOutputs(source, inputs, Sizes::Declared, Constants::All)},
      {"symbolic sizes", inferOutputs(source, inputs, Sizes::Symbols, Constants::None)},
      {"symbolic sizes and small constants", inferOutputs(source, inputs, Sizes::Symbols, Constants::Small)},
      {"unknown ranks and small constants", inferOutputs(source, inputs, Sizes::NoRank, Constants::Small)},
  };
  return response;
}

}  // namespace
}  // namespace netlathe

int main() try {
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);) {
    // Flushing each line shows which case a crash belongs to.
    std::cout << netlathe::runCase(nlohmann::json::parse(line)) << '\n' << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
