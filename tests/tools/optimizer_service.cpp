// optimizer_service: converts and optimizes many small models in one process, for the fuzzer.
// It first prints the catalogue of passes on one line. A request is a line of JSON and then `size` bytes of a model:
// {"size": 90, "ending": ".onnx", "options": {...}}, without options to convert, or
// with "edits" to make first. The reply has the same form.
// With "scales", the bytes are an .npy file, and the reply holds the doubles that the verifier holds its errors
// against.

#include <iostream>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "api/catalogue.h"
#include "api/session.h"
#include "formats/numpy/numpy.h"
#include "ir/verifier.h"
#include "runtime/deviation.h"

namespace netlathe {
namespace {

using Json = nlohmann::json;

Bytes scalesOfFile(Bytes input) {
  const std::vector<double> scales = errorScales(readNumpy(*memorySource("array", std::move(input))).at(0).array);
  const auto* start = reinterpret_cast<const uint8_t*>(scales.data());
  return {start, start + (scales.size() * sizeof(double))};
}

Bytes serve(const Json& request, Bytes input, Json& reply) {
  if (request.contains("scales")) return scalesOfFile(std::move(input));
  Session session(readModel(memorySource("model", std::move(input))));
  session.worksInPlace = true;
  if (request.contains("edits")) {
    Steps editing = session.edit(request["edits"].dump(), {});
    while (editing.step()) continue;
  }
  if (request.contains("options")) {
    uint64_t steps = 1;
    for (Steps run = session.optimize(parseOptions(request["options"].dump())); run.step();) ++steps;
    verify(session.model());
    reply["steps"] = steps;
    for (const auto& [rule, count] : session.report().rules) reply["rules"][std::string(rule)] = count;
  }
  return planModel(session.model(), "model" + request["ending"].get<std::string>())[0].plan.toBytes();
}

}  // namespace
}  // namespace netlathe

int main() try {
  using namespace netlathe;
  std::cout << Json::parse(describePasses()).dump() << '\n' << std::flush;
  for (std::string line; std::getline(std::cin, line);) {
    const Json request = Json::parse(line);
    Bytes bytes(request["size"].get<size_t>());
    std::cin.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    Json reply;
    try {
      bytes = serve(request, std::move(bytes), reply);
    } catch (const Error& error) {
      reply["error"] = error.what();
      bytes = {};
    }
    reply["size"] = bytes.size();
    std::cout << reply.dump() << '\n';
    std::cout.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())).flush();
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
