#include "runtime/sample_inputs.h"

#include <algorithm>
#include <utility>

#include "formats/numpy/numpy.h"

namespace netlathe {
namespace {

Datum sampleFor(const Value& input, Array array) {
  const Type given = Type::tensor(array.type(), toDims(array.dims()));
  const Type declared = input.declaration && input.declaration->type ? typeOf(*input.declaration->type) : Type{};
  if (contradict(given, declared)) {
    fail("the input ", quote(input.name), " is ", declared.toString(), ", but its array is ", given.toString());
  }
  return Datum::tensor(std::move(array));
}

std::vector<Datum> matchSampleInputs(std::span<Value* const> inputs, const Strings& otherNames,
                                     std::vector<NamedArray> arrays) {
  const auto isRequired = [](const Value* input) { return !input->tensor; };
  if (arrays.size() == 1 && arrays[0].name.empty()) {
    if (std::ranges::count_if(inputs, isRequired) != 1) fail("an .npy file serves only a model with one input");
    arrays[0].name = (*std::ranges::find_if(inputs, isRequired))->name;
  }
  std::vector<Datum> sample;
  for (const Value* input : inputs) {
    auto found = std::ranges::find(arrays, input->name, &NamedArray::name);
    if (found == arrays.end() && sample.size() < otherNames.size()) {
      found = std::ranges::find(arrays, otherNames[sample.size()], &NamedArray::name);
    }
    if (found == arrays.end() && isRequired(input)) {
      Strings names;
      for (const NamedArray& array : arrays) names.push_back(array.name);
      fail("there is no array for the input ", quote(input->name), suggestion(input->name, names));
    }
    if (found != arrays.end() && !found->fault.empty()) fail(found->fault);
    sample.push_back(found == arrays.end() ? Datum{} : sampleFor(*input, std::move(found->array)));
  }
  return sample;
}

}  // namespace

std::vector<Datum> readSampleInputs(const Model& model, const Source& file) {
  return readSampleInputs(*model.mainGraph(), {}, file);
}

std::vector<Datum> readSampleInputs(const Graph& graph, const Strings& otherNames, const Source& file) {
  try {
    return matchSampleInputs(graph.inputs(), otherNames, readNumpy(file));
  } catch (const Error& error) {
    fail(printable(file.name()), ": ", error.what());
  }
}

}  // namespace netlathe
