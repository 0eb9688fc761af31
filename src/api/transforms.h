#pragma once

// From options to the work of src/passes. pipeline.cpp puts these in order.

#include "api/pipeline.h"

namespace netlathe {

/// What the options say about the model, without changing its graph.
void applySettings(Job& job);

bool changesInterface(const Options& options);
bool changesInputForms(const Options& options);
void changeInputForms(Model& model, const Options& options, bool exact);
void changeOutputForms(Model& model, const Options& options);
/// Gives a reference the inputs and outputs of the result, by plain nodes. Sizes that the file fixes stay.
void changeInterface(Model& model, const Options& options);

Steps runInterface(Job& job);
Steps runInputForms(Job& job);
Steps runOutputForms(Job& job);
Steps runMetadata(Job& job);
Steps runSizeCheck(Job& job);
Steps runRename(Job& job);
Steps runOpset(Job& job);
Steps runRelease(Job& job);
Steps runRewrite(Job& job);
Steps runPlacement(Job& job);
Steps runHalfPrecision(Job& job);
Steps runSchedule(Job& job);

}  // namespace netlathe
