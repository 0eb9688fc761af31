#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "ir/node.h"

namespace netlathe::onnx {

/// How the operands and results of a Scan divide. Version 8 has lengths as operand 0, and a batch axis on the others.
class ScanLayout {
 public:
  explicit ScanLayout(const Node& node) : node_(node) {}

  bool isBatched() const { return node_.version() < 9; }
  size_t firstOperand() const { return isBatched() ? 1 : 0; }
  size_t operands() const { return node_.inputs().size() - firstOperand(); }
  size_t states() const { return operands() - static_cast<size_t>(scanned()); }
  bool isValid() const {
    return scanned() > 0 && std::cmp_less_equal(scanned(), operands()) && states() <= node_.outputs().size();
  }
  int64_t inputAxis(size_t index) const { return setting("scan_input_axes", index); }
  int64_t outputAxis(size_t index) const { return setting("scan_output_axes", index); }
  bool readsBackward(size_t index) const {
    return setting(isBatched() ? "directions" : "scan_input_directions", index) != 0;
  }
  bool writesBackward(size_t index) const { return setting("scan_output_directions", index) != 0; }

 private:
  int64_t scanned() const { return node_.intAttribute("num_scan_inputs", 0); }
  int64_t setting(std::string_view name, size_t index) const {
    const auto* list = node_.attributeAs<Ints>(name);
    return list && index - states() < list->size() ? (*list)[index - states()] : 0;
  }

  const Node& node_;
};

}  // namespace netlathe::onnx
