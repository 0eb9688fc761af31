#pragma once

#include <optional>
#include <vector>

#include "ir/model.h"

namespace netlathe {

/// While it lives, the body of the function that `call` calls has the facts of the call's operands, and the call's
/// attributes in place of references. Afterwards the body is as it was, since it serves other calls too.
class LentFunction {
 public:
  explicit LentFunction(const Node& call);
  LentFunction(const LentFunction&) = delete;
  LentFunction& operator=(const LentFunction&) = delete;
  ~LentFunction();

 private:
  struct SavedValue {
    Value* value;
    Type type;
    std::optional<Dims> contents;
  };
  struct SavedNode {
    Node* node;
    Attributes attributes;
    bool malformed;
  };

  void setAside(Value* value);
  void bindAttributes(Node* node, const Node& call);

  std::vector<SavedValue> values_;
  std::vector<SavedNode> nodes_;
};

}  // namespace netlathe
