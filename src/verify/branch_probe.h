#pragma once

// Tells which branches of a model have run.

#include <memory>
#include <string>
#include <vector>

#include "verify/open_model.h"

namespace netlathe {

/// A copy of a model with an output for each branch of an If and each body of a Loop, which says whether it ran.
class BranchProbe {
 public:
  BranchProbe(const Contest& contest, const RunnableModel& side);

  /// Whether there is nothing left to look for.
  bool isComplete() const;
  /// For a model that has failed. What it has not taken stays missed.
  void giveUp() { open_.reset(); }
  /// Those that the conditions are compared with.
  const std::vector<double>& constants() const { return constants_; }

  /// Gives the branches that run on these feeds and that none has taken before.
  Steps findNew(std::span<const Feed> feeds, Reply& reply, std::vector<size_t>& found);
  void markTaken(const std::vector<size_t>& branches);
  /// Such as "the else branch of If 'gate'".
  const std::string& labelOf(size_t branch) const { return branches_[branch].label; }

  /// Leaves out the branches that are proved never to be taken, or never to end well.
  Steps excuseImpossible();
  /// The labels of those that are left, with the model's name.
  Strings missed() const;

 private:
  struct Branch {
    std::string label;
    std::string output;
    /// Of a TFLite model only the conditions can be seen.
    bool ranIfZero = false;
    bool isTaken = false;
  };

  void watchOnnxBranches();
  void watchTfliteBranches();

  const Contest& contest_;
  RunnableModel probe_;
  std::vector<Branch> branches_;
  std::vector<double> constants_;
  std::unique_ptr<OpenModel> open_;
};

}  // namespace netlathe
