#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// Edits a copy of a model, in steps. docs/editors.md describes the edits.
class Editing {
 public:
  /// The tensors in the JSON array `edits` refer to `buffers`. `model` must stay as it is until the last step.
  Editing(const Model& model, std::string_view edits, std::vector<PayloadRef> buffers);
  Editing(const Editing&) = delete;
  Editing& operator=(const Editing&) = delete;
  ~Editing();

  /// The last step gives the copy. Only the result of all edits must be sound: if it is not, the Error says why.
  std::unique_ptr<Model> step();
  /// From 0 to 1.
  double progress() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The value that a JSON id or name refers to. Throws Error if it has no weight.
const Value& findWeight(const Model& model, std::string_view reference);

}  // namespace netlathe
