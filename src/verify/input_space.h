#pragma once

// The choices that make up the inputs of a run.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "verify/feeds.h"

namespace netlathe {

/// Guessed from names and places. A wrong guess only makes a choice that the original refuses.
enum class SizeRole : uint8_t { Batch, Length, Height, Width, Past, Total };

/// A size that can be chosen: one axis of an input, of all layers of a cache, or all those with a trusted name.
struct OpenSize {
  SizeRole role = SizeRole::Length;
  std::string name;
  /// Such as "axis 1 of 'x'".
  std::string label;
  /// What the original takes, if the changed model takes more or something else.
  std::optional<int64_t> inOriginal;
  /// What the changed model takes instead of that, if it is one number.
  std::optional<int64_t> inChanged;
  /// It is the length of what a decoder attends to, and not of its own tokens.
  bool isOfEncoder = false;

  bool isSide() const { return role == SizeRole::Height || role == SizeRole::Width; }
};

struct InputSlot {
  /// In `InputSpace::study`.
  Value* value = nullptr;
  ElementType type = ElementType::Undefined;
  Ints dims;
  /// For each axis that is not fixed, its place in `InputSpace::sizes`.
  std::vector<std::optional<size_t>> sizes;
  bool isCache = false;
  /// The rows of the smallest table that it indexes.
  std::optional<int64_t> indexLimit;
  /// For a flag or a number that is compared with constants: values on each side of them.
  std::vector<double> choices;

  bool isOneElement() const;
};

enum class ValueStyle : uint8_t { Bell, Unit, Wide, Pixels, Patches };

/// All the elements of an input are at the level, or scattered around it.
struct Level {
  double middle = 0;
  double spread = 0;
  friend bool operator==(const Level&, const Level&) = default;
};

struct InputPlan {
  /// One for each open size.
  Ints sizes;
  ValueStyle style = ValueStyle::Bell;
  /// By the input's place.
  std::map<size_t, Level> levels;
  uint32_t seed = 0;
  /// Decides which rows of a mask are padded, and at which end.
  uint32_t padding = 0;
  /// It gives the inputs that have no level, as long as the sizes are its own.
  const Feed* sample = nullptr;
};

inline InputPlan inStyle(InputPlan plan, ValueStyle style) {
  plan.style = style;
  plan.sample = nullptr;
  return plan;
}

struct InputSpace {
  /// Throws Error if inputs cannot be made up. `sample` gives the ranks that the models do not declare.
  InputSpace(const RunnableModel& original, const RunnableModel& changed, const Feed* sample);

  /// A copy of the original, to infer and to look at.
  RunnableModel study;
  /// Those without a default.
  std::vector<InputSlot> inputs;
  std::vector<OpenSize> sizes;
  /// The first axis that only the original leaves open.
  std::optional<std::string> narrowed;

  bool has(SizeRole role) const;
  Ints dimsOf(const InputSlot& input, const InputPlan& plan) const;
  InputPlan planOf(const Feed& sample) const;
  /// Sets the sizes with that role that both models leave open, and then the totals.
  void setAll(InputPlan& plan, SizeRole role, int64_t size) const;
  /// The first size with that role; 0 if there is none.
  int64_t firstOf(const InputPlan& plan, SizeRole role) const;
};

/// Whatever the case of the name's letters. `words` are in lower case, with spaces between them.
bool mentionsAny(std::string name, std::string_view words);

}  // namespace netlathe
