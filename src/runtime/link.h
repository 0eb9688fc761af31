#pragma once

// What a front end supplies to run models: a way to pass messages to a runtime. A message is a list of byte strings.
//
//   Request                                                            Answer, after "ok"
//   describe PROVIDER                                                  VERSION
//   open ID PATH PROVIDER OPTIMIZES SIGNATURE NAMES(in) NAMES(out)     SECONDS
//   run ID NAMES(out) (NAME TENSOR)...                                 SECONDS (COUNT TENSOR...)...
//   close ID
//
// Numbers are decimal text, and OPTIMIZES is 0 or 1. NAMES is a count and so many names. A TENSOR is an element type
// such as f32, its sizes with spaces between them, and then its bytes or each of its strings. Any answer may instead be
// "error" and a reason, or just "crashed" or "hung". After those two, the link starts a new runtime for the next one.

#include <optional>
#include <string>

#include "ir/model.h"

namespace netlathe {

inline constexpr double kUsualTimeLimit = 600;

class RuntimeLink {
 public:
  RuntimeLink() = default;
  RuntimeLink(const RuntimeLink&) = delete;
  RuntimeLink& operator=(const RuntimeLink&) = delete;
  virtual ~RuntimeLink() = default;

  /// Puts the model where the runtime can read it until the next answer, and gives that PATH. `file` is empty, or
  /// holds the model already. Throws Error.
  virtual std::string offer(const Model& model, const std::string& file) = 0;
  /// Only after the answer to the last one. The limit is in seconds. Throws Error.
  virtual void send(Strings request, double timeLimit) = 0;
  /// It may wait for the answer, or give nothing until that has come.
  virtual std::optional<Strings> receive() = 0;
};

}  // namespace netlathe
