#include "tensors.h"

#include "analysis/weights.h"
#include "base/error.h"

namespace netlathe {
namespace {

val numbersToHost(const auto& numbers) {
  val list = val::array();
  for (const auto number : numbers) list.call<void>("push", static_cast<double>(number));
  return list;
}

}  // namespace

std::vector<PayloadRef> payloadsFromHost(const val& buffers) {
  std::vector<PayloadRef> payloads;
  for (size_t index = 0; index < buffers["length"].as<size_t>(); ++index) {
    Bytes bytes(buffers[index]["length"].as<size_t>());
    viewOf(bytes).call<void>("set", buffers[index]);
    payloads.push_back(ownedPayload(std::move(bytes)));
  }
  return payloads;
}

val weightToHost(const Value& value) {
  const TensorRef tensor = weightOf(value);
  if (!tensor->isLoadable() || !tensor->payload) fail("only a dense tensor of numbers can be read");
  if (tensor->byteSize() > INT32_MAX) fail("a weight of 2 GiB or more cannot be read at once");
  Bytes bytes(static_cast<size_t>(tensor->byteSize()));
  tensor->payload->read(0, bytes);
  val weight = val::object();
  weight.set("type", std::string(elementName(tensor->type)));
  weight.set("shape", numbersToHost(tensor->dims));
  weight.set("bytes", viewOf(bytes).call<val>("slice"));
  if (const auto& stated = value.type.quantization) {
    val quantization = val::object();
    quantization.set("scales", numbersToHost(stated->scales));
    quantization.set("zeroPoints", numbersToHost(stated->zeroPoints));
    quantization.set("axis", static_cast<double>(stated->axis));
    weight.set("quantization", quantization);
  }
  return weight;
}

}  // namespace netlathe
