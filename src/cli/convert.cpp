#include "cli/command.h"
#include "cli/files.h"

namespace netlathe {
namespace {

constexpr Operand kConvertOperands[] = {kInputOperand, kOutputOperand};

void runConvert(const Arguments& arguments, Host& host) {
  ProgressLine progress(host);
  outputFormat(arguments.operands[1]);
  const auto session = openSession(arguments.operands[0], host);
  saveWithProgress(*session, arguments.operands[1], arguments.options, host, progress);
  for (const std::string& note : session->report().hints) host.print(note + '\n');
}

}  // namespace

const Command kConvertCommand{
    .name = "convert",
    .summary = "Write a model in another format, without rewriting it",
    .operands = kConvertOperands,
    .examples = "convert model.onnx model.txt\nconvert model.onnx split.onnx --save-as-external-data",
    .run = runConvert,
};

}  // namespace netlathe
