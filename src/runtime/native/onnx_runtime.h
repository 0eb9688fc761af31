#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "runtime/message.h"

namespace netlathe {

/// Answers the requests of link.h with ONNX Runtime's library, in this process.
class OnnxServer {
 public:
  /// See `findRuntimeEntry`.
  explicit OnnxServer(std::string library) : library_(std::move(library)) {}

  Strings answer(Strings request);

 private:
  Strings open(MessageReader& request);
  Strings run(MessageReader& request);

  std::string library_;
  std::map<std::string, std::shared_ptr<void>> sessions_;
};

}  // namespace netlathe
