#pragma once

// Changes to what a model takes and gives. A name that the model lacks is an Error that suggests a close one, and an
// empty name means the only input or output.

#include <string>
#include <utility>
#include <vector>

#include "ir/model.h"

namespace netlathe {

using NamePairs = std::vector<std::pair<std::string, std::string>>;

/// "float32", "fp32", "f32" and "float" are one type. Nothing for any other word.
std::optional<ElementType> parseTypeName(std::string_view word);

/// What a caller will feed in place of what the model takes now.
struct InputForm {
  std::string input;
  /// Undefined, or empty, leaves each as it is.
  ElementType element = ElementType::Undefined;
  /// Such as "nhwc".
  std::string layout;
  bool reversesChannels = false;
  /// In the model's own order of channels. One number serves all.
  std::vector<double> mean;
  std::vector<double> deviation;
};

/// With `exact`, nothing moves into weights that would change how they round.
void changeInputForm(Model& model, const InputForm& form, bool exact);

void setOutputType(Model& model, const std::string& output, ElementType element);

/// `function` is "softmax", "sigmoid", "argmax" or "l2norm". Anything else is a UsageError.
void appendToOutput(Model& model, const std::string& output, std::string_view function);

/// Renames inputs and outputs, all at once. Other values make way.
void renamePorts(Model& model, const NamePairs& names);

/// An empty value removes the entry.
void setMetadata(Model& model, const std::string& key, const std::string& value);

}  // namespace netlathe
