// inferred_facts MODEL: prints as JSON what inference proves about the main graph's inputs and results.

#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "analysis/inference.h"
#include "formats/onnx/onnx_format.h"
#include "io/file_system.h"
#include "symbolic/polynomial.h"

namespace netlathe {
namespace {

using Json = nlohmann::json;

std::string pythonExpression(Dim dim);

std::string pythonFactor(const Atom& atom) {
  if (atom.kind == AtomKind::InputSize) return cat("size", atom.serial);
  if (atom.kind == AtomKind::Data) return cat("data", atom.serial);
  std::vector<std::string> operands;
  operands.reserve(atom.operands.size());
  for (const Dim operand : atom.operands) operands.push_back(pythonExpression(operand));
  const char* function = "broadcast";
  if (atom.kind == AtomKind::FloorDivide) function = "floordiv";
  if (atom.kind == AtomKind::Minimum) function = "min";
  if (atom.kind == AtomKind::Maximum) function = "max";
  return cat(function, '(', join(operands), ')');
}

std::string pythonExpression(Dim dim) {
  if (const Atom* atom = soleAtom(dim)) return pythonFactor(*atom);
  std::string text = cat(constantOf(dim));
  for (const Term& term : termsOf(dim)) {
    text += cat('+', term.coefficient);
    for (const Atom* factor : term.factors) text += cat('*', pythonFactor(*factor));
  }
  return text;
}

Json describeDims(const std::optional<Dims>& dims) {
  if (!dims) return nullptr;
  Json list = Json::array();
  for (const Dim dim : *dims) list.push_back({pythonExpression(dim), dim.bounds().min, dim.bounds().max});
  return list;
}

Json describeFacts(const Model& model) {
  Values values(model.mainGraph()->inputs().begin(), model.mainGraph()->inputs().end());
  for (const Node* node : model.mainGraph()->nodes())
    values.insert(values.end(), node->outputs().begin(), node->outputs().end());
  Json facts = Json::array();
  for (const Value* value : values) {
    if (!value) continue;
    facts.push_back({{"name", value->name},
                     {"type", value->type.toString()},
                     {"tensor", value->type.isTensor()},
                     {"shape", describeDims(value->type.shape)},
                     {"contents", describeDims(value->contents)}});
  }
  return facts;
}

}  // namespace
}  // namespace netlathe

int main(int argc, char** argv) try {
  using namespace netlathe;
  if (argc != 2) fail("usage: inferred_facts MODEL");
  FileSystem& files = nativeFileSystem();
  const auto model = readOnnx(openFile(files, argv[1]), folderOpener(files, argv[1]));
  if (model->header.irVersion < 4) model->freezeDefaults(model->mainGraph());
  inferModel(*model);
  std::puts(describeFacts(*model).dump().c_str());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
