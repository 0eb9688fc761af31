#include <algorithm>
#include <cctype>
#include <cmath>

#include "api/transforms.h"
#include "passes/adapt/ports.h"
#include "passes/interface.h"

namespace netlathe {
namespace {

std::string soleWord(const Assignment& assignment, std::string_view flag) {
  if (assignment.items.size() != 1) failUsage(flag, " takes NAME:WORD, with one word after the colon");
  std::string word = assignment.items[0];
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return word;
}

ElementType typeIn(const Assignment& assignment, std::string_view flag) {
  const std::string word = soleWord(assignment, flag);
  const std::optional<ElementType> type = parseTypeName(word);
  if (!type) failUsage(flag, ": ", quote(word), " is not a type, such as uint8, int32 or float16");
  return *type;
}

std::vector<double> finiteNumbers(const Assignment& assignment, std::string_view flag) {
  std::vector<double> numbers = elementsOf(assignment);
  if (numbers.empty() || !std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
    failUsage(flag, " takes one finite number, or one for each channel");
  }
  return numbers;
}

}  // namespace

bool changesInputForms(const Options& options) {
  return !options.inputType.empty() || !options.inputLayout.empty() || !options.reverseChannels.empty() ||
         !options.inputMean.empty() || !options.inputStd.empty();
}

void changeInputForms(Model& model, const Options& options, bool exact) {
  std::vector<InputForm> forms;
  const auto formOf = [&](const std::string& given) -> InputForm& {
    const std::string& name = findInput(model, given)->name;
    const auto found = std::ranges::find(forms, name, &InputForm::input);
    return found == forms.end() ? forms.emplace_back(InputForm{name}) : *found;
  };
  for (const Assignment& each : options.inputType) formOf(each.name).element = typeIn(each, "--input-type");
  for (const Assignment& each : options.inputLayout) formOf(each.name).layout = soleWord(each, "--input-layout");
  for (const std::string& name : options.reverseChannels) formOf(name).reversesChannels = true;
  for (const Assignment& each : options.inputMean) formOf(each.name).mean = finiteNumbers(each, "--input-mean");
  for (const Assignment& each : options.inputStd) {
    const std::vector<double>& numbers = formOf(each.name).deviation = finiteNumbers(each, "--input-std");
    if (std::ranges::count(numbers, 0.0) > 0) failUsage("--input-std: a deviation must not be 0");
  }
  for (const InputForm& form : forms) changeInputForm(model, form, exact);
}

void changeOutputForms(Model& model, const Options& options) {
  for (const Assignment& each : options.append) {
    if (each.items.empty()) failUsage("--append takes NAME:FUNCTION, such as y:softmax");
    for (const std::string& function : each.items) appendToOutput(model, each.name, function);
  }
  for (const Assignment& each : options.outputType) setOutputType(model, each.name, typeIn(each, "--output-type"));
}

Steps runInputForms(Job& job) {
  logChanges(job.model, "input-forms", job.log,
             [&job] { changeInputForms(job.model, job.options, job.options.exact); });
  co_return;
}

Steps runOutputForms(Job& job) {
  logChanges(job.model, "output-forms", job.log, [&job] { changeOutputForms(job.model, job.options); });
  co_return;
}

Steps runMetadata(Job& job) {
  for (const auto& [key, value] : job.options.metadata) setMetadata(job.model, key, value);
  co_return;
}

Steps runRename(Job& job) {
  renamePorts(job.model, job.options.rename);
  job.log.rewrites.push_back({.rule = "rename"});
  co_return;
}

}  // namespace netlathe
