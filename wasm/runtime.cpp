#include "runtime.h"

#include <algorithm>
#include <utility>

#include "runtime/model_files.h"

namespace netlathe {
namespace {

class HostLink final : public RuntimeLink {
 public:
  explicit HostLink(val link) : link_(std::move(link)) {}

  /// Always a copy, as a runtime in WebAssembly must be told of each data file.
  std::string offer(const Model& model, const std::string& /*file*/) override {
    constexpr uint64_t kChunk = 1 << 22;
    const OutputFiles files = planForRuntime(model, "model");
    Bytes chunk;
    for (const OutputFile& file : files) {
      const uint64_t size = file.plan.size();
      callHost(link_, "addFile", file.name, toNumber(size));
      for (uint64_t done = 0; done < size; done += kChunk) {
        chunk.resize(static_cast<size_t>(std::min(kChunk, size - done)));
        file.plan.read(done, chunk);
        callHost(link_, "append", viewOf(chunk));
      }
    }
    return files.front().name;
  }

  void send(Strings request, double timeLimit) override {
    val fields = val::array();
    for (const std::string& field : request) {
      const std::span bytes(reinterpret_cast<const uint8_t*>(field.data()), field.size());
      fields.call<void>("push", viewOf(bytes).call<val>("slice"));
    }
    callHost(link_, "send", fields, timeLimit);
  }

  std::optional<Strings> receive() override {
    const val fields = callHost(link_, "receive");
    if (fields.isUndefined()) return std::nullopt;
    Strings answer(fields["length"].as<size_t>());
    for (size_t index = 0; index < answer.size(); ++index) {
      std::string& field = answer[index];
      field.resize(fields[index]["length"].as<size_t>());
      viewOf({reinterpret_cast<const uint8_t*>(field.data()), field.size()}).call<void>("set", fields[index]);
    }
    return answer;
  }

 private:
  val link_;
};

}  // namespace

std::unique_ptr<Runtimes> hostRuntimes(const val& links) {
  return std::make_unique<Runtimes>(std::make_unique<HostLink>(links["onnx"]),
                                    std::make_unique<HostLink>(links["tflite"]));
}

}  // namespace netlathe
