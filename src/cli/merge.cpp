#include <utility>

#include "cli/files.h"
#include "cli/optimize.h"

namespace netlathe {
namespace {

constexpr Operand kMergeOperands[] = {
    {"A", "The ONNX model that runs first"},
    {"B", "The ONNX model that takes its outputs"},
    {"OUT", "The file to write"},
};

void runMerge(const Arguments& arguments, Host& host) {
  checkOptimizeArguments(arguments);
  auto session = openSession(arguments.operands[0], host);
  session->merge(*openSession(arguments.operands[1], host), arguments.options);
  optimizeAndReport(std::move(session), arguments, host);
}

}  // namespace

const Command kMergeCommand{
    .name = "merge",
    .summary = "Join two models into one, and optimize it",
    .operands = kMergeOperands,
    .flags = kOptimizeFlags,
    .examples = "merge encoder.onnx head.onnx whole.onnx --connect features=x",
    .run = runMerge,
};

}  // namespace netlathe
