#pragma once

// Finds by inference the sizes that the original is likely to accept. Only a run tells for sure.

#include <cstdint>
#include <optional>
#include <vector>

#include "verify/input_space.h"

namespace netlathe {

class SizeFitter {
 public:
  explicit SizeFitter(InputSpace& space);

  /// By how much the model shrinks a length or the side of an image, at most.
  int64_t lengthStride() const { return lengthStride_; }
  int64_t sideStride() const { return sideStride_; }

  /// Changes sizes for as long as that lets more nodes run. False if a node is still proved to fail.
  bool fit(InputPlan& plan);
  /// The same after one size was changed from `old`: other sizes may only follow it.
  bool follow(InputPlan& plan, size_t changed, int64_t old);
  bool fits(const InputPlan& plan) { return !findClash(plan); }

 private:
  struct Clash {
    size_t nodesBefore = 0;
    /// Those of the node's operands.
    Ints sizes;
  };
  struct Move {
    std::vector<size_t> sizes;
    int64_t to = 0;
  };

  void findStrides();
  void declare(const InputPlan* plan);
  std::optional<Clash> findClash(const InputPlan& plan);
  /// Makes the move that gets furthest, and updates `clash`. False if none gets beyond it.
  bool advance(InputPlan& plan, std::optional<Clash>& clash, const std::vector<Move>& moves);
  std::vector<Move> movesAt(const Clash& clash) const;

  InputSpace& space_;
  int64_t lengthStride_ = 1;
  int64_t sideStride_ = 1;
  /// Once they are spent, every plan counts as fitting.
  int64_t nodesLeft_;
};

}  // namespace netlathe
