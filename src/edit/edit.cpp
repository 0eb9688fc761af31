#include "edit/edit.h"

#include <algorithm>
#include <optional>

#include "analysis/weights.h"
#include "base/error.h"
#include "edit/edit_check.h"
#include "edit/edit_literals.h"
#include "edit/edit_references.h"
#include "edit/editor.h"
#include "ir/clone.h"

namespace netlathe {
namespace {

constexpr size_t kEditsForEachStep = 256;

}  // namespace

struct Editing::State {
  const Model& original;
  Json edits;
  std::vector<PayloadRef> buffers;
  std::unique_ptr<Model> copy;
  Values stated;
  ApplyEdit editor;
  std::optional<EditCheck> check;
  size_t applied = 0;
};

Editing::Editing(const Model& model, std::string_view edits, std::vector<PayloadRef> buffers)
    : state_(new State{model, Json::parse(edits, nullptr, false), std::move(buffers)}) {
  if (!state_->edits.is_array()) failUsage("the edits must be an array");
}

Editing::~Editing() = default;

std::unique_ptr<Model> Editing::step() {
  auto& [original, edits, buffers, copy, stated, editor, check, applied] = *state_;
  if (!copy) {
    copy = cloneModel(original);
  } else if (!editor) {
    // The editor comes first: it numbers the nodes, and the check sorts them.
    editor = editorOf(*copy, buffers, stated);
  } else if (!check) {
    check.emplace(*copy);
  } else if (applied < edits.size()) {
    try {
      for (const size_t end = std::min(applied + kEditsForEachStep, edits.size()); applied < end; ++applied) {
        editor(edits[applied]);
      }
    } catch (const Json::exception& error) {
      failUsage("edit ", applied + 1, " is malformed: ", causeOf(error));
    }
  } else {
    check->finish(stated);
    return std::move(copy);
  }
  return nullptr;
}

double Editing::progress() const {
  const double edited = static_cast<double>(state_->applied) / static_cast<double>(state_->edits.size() + 1);
  return (int{state_->copy != nullptr} + int{state_->editor != nullptr} + int{state_->check.has_value()} + edited) / 5;
}

const Value& findWeight(const Model& model, std::string_view reference) {
  const Value* value = References(model).value(Json::parse(reference, nullptr, false));
  if (!weightOf(*value)) fail(quote(value->name), " is not a weight");
  return *value;
}

}  // namespace netlathe
