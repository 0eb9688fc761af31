#pragma once

#include <cstdint>
#include <vector>

#include "analysis/liveness.h"
#include "memory/block.h"
#include "memory/sizes.h"

namespace netlathe {

/// What the runtime that follows a plan can do.
struct Sharing {
  /// An elementwise operator writes its result over an operand that nothing reads later.
  bool inPlace = true;
  /// The result of an operator that only changes sizes is its operand.
  bool views = true;
};

/// The bytes of an inferred model's values, as far as they do not depend on the order of the nodes.
class Storage {
 public:
  Storage(const Model& model, SizeResolver& sizes, Sharing sharing);

  /// The value whose bytes `value` shows: itself unless it is a view. Null for null, and for a weight.
  const Value* home(const Value* value) const { return value ? homes_[value->number()] : nullptr; }
  uint64_t bytes(const Value* value) const { return bytes_[home(value)->number()]; }
  /// The homes of the node's own graph that its first result may replace, if nothing needs them later.
  std::vector<const Value*> overwritable(const Node& node) const;

 private:
  Sharing sharing_;
  std::vector<const Value*> homes_;
  std::vector<uint64_t> bytes_;
};

/// How a tensor comes by its bytes.
enum class Tenancy : uint8_t { Own, View, InPlace };

struct PlannedTensor {
  const Value* value;
  /// The steps in which it is needed, and its bytes before alignment.
  Block life;
  /// The block that holds it.
  uint32_t block;
  Tenancy tenancy;
  /// The operand whose bytes it takes; null if they are its own.
  const Value* source;
};

/// What must be placed for the present order of the nodes.
struct Demand {
  /// As in Liveness.
  Nodes steps;
  std::vector<PlannedTensor> tensors;
  /// One for each set of tensors that share their bytes.
  Blocks blocks;
};

Demand demandOf(const Model& model, const Storage& storage);

/// The aligned bytes that are alive at each time from 0 up to `end`.
std::vector<uint64_t> footprint(std::span<const Block> blocks, size_t end, uint64_t alignment);

}  // namespace netlathe
