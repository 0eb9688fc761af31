#pragma once

// Decides which runs are needed, by running the original.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "verify/branch_probe.h"
#include "verify/open_model.h"
#include "verify/size_fitter.h"

namespace netlathe {

class Explorer {
 public:
  /// Without samples, it makes inputs up.
  Explorer(const Contest& contest, std::vector<Sample> samples);

  /// Throws Error if the original runs on nothing.
  Steps explore();

  std::vector<Case> cases;
  /// What no case covers, as the end of a sentence that starts with "not checked: ".
  std::optional<std::string> gap;
  /// Whether the original ran on anything but the cases, which may have changed its state.
  bool hasStrayRuns = false;
  /// Inputs with a height, width or length that only the changed model takes.
  std::optional<Feed> beyondOriginal;

 private:
  /// Runs the original, and adds the case if it accepts. `isKept_` says whether it did.
  Steps attempt(InputPlan plan, Case draft);
  Steps attempt(InputPlan plan, std::string purpose);
  Steps attemptFirstOf(std::vector<InputPlan> plans, std::string purpose);
  Case caseOf(const InputPlan& plan, Case draft) const;
  void dropLast();

  // explore_sizes.cpp
  InputPlan usualPlan(bool isLarger) const;
  std::vector<InputPlan> firstPlans();
  Steps findFirstRun();
  Steps addLargerRun();
  Steps addEdgeSizes();
  Steps addUnequalSizes();
  Steps addNewSizes();
  Steps addDecoding();

  // explore_values.cpp
  Steps addChoices();
  Steps addOtherValues();
  /// Describes the first output that says nothing about the model. `count` grows with all that could say more.
  std::optional<std::string> findIdleOutput(size_t* count = nullptr) const;

  // explore_branches.cpp
  Steps coverBranches();
  /// Only if it takes a branch that no case does.
  Steps attemptIfNew(InputPlan plan, Case draft);
  void markReached(const std::string& reached);
  Steps probe(const Case& subject, std::string& reached);
  std::vector<InputPlan> mutationsOf(const InputPlan& plan);

  const Contest& contest_;
  std::vector<Sample> samples_;
  InputSpace space_;
  SizeFitter fitter_;
  std::unique_ptr<OpenModel> original_;
  /// One for each case.
  std::vector<InputPlan> plans_;
  /// The case with the largest usual sizes.
  size_t base_ = 0;
  bool isKept_ = false;
  std::string firstRefusal_;
  int losses_ = 0;
  uint32_t seeds_ = 0;
  std::vector<std::unique_ptr<BranchProbe>> probes_;
  /// Of each of those, by the last call of `probe`.
  std::vector<std::vector<size_t>> reached_;
};

}  // namespace netlathe
