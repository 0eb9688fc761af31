#include "cli/command.h"
#include "cli/files.h"

namespace netlathe {
namespace {

constexpr Operand kConvertOperands[] = {kInputOperand, kOutputOperand};

void runConvert(const Arguments& arguments, Host& host) {
  ProgressLine progress(host);
  outputFormat(arguments.operands[1]);
  saveWithProgress(*openSession(arguments.operands[0], host), arguments.operands[1], arguments.options, host, progress);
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
