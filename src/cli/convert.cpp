#include "base/failure.h"
#include "cli/command.h"
#include "cli/saving.h"
#include "ir/verifier.h"

namespace netlathe {
namespace {

constexpr Operand kConvertOperands[] = {kInputOperand, kOutputOperand};
constexpr Flag kConvertFlags[] = {kExternalDataFlag, kReuseDataFlag};

void runConvert(const Arguments& arguments, Host& host) {
  const std::string& input = arguments.operands[0];
  const std::string& output = arguments.operands[1];
  ProgressLine progress(host);
  const bool isDrawing = outputFormat(output) == "dot";
  const ModelFile file = loadModel(host.files(), input);
  requireFolderOf(output, host);
  if (!isDrawing) namingFile(input, [&] { verify(*file.model); });
  placeWeights(file, arguments, host);
  saveWithProgress(file, output, host, progress);
}

}  // namespace

const Command kConvertCommand{
    .name = "convert",
    .summary = "Write a model in another format, without rewriting it",
    .operands = kConvertOperands,
    .flags = kConvertFlags,
    .run = runConvert,
};

}  // namespace netlathe
