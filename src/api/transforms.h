#pragma once

// From options to the work of src/passes. pipeline.cpp puts these in order.

#include "api/pipeline.h"

namespace netlathe {

/// What the options say about the model, without changing its graph.
void applySettings(Job& job);

bool changesInterface(const Options& options);
void changeInterface(Model& model, const Options& options);

Steps runInterface(Job& job);
Steps runOpset(Job& job);
Steps runRewrite(Job& job);
Steps runPlacement(Job& job);
Steps runHalfPrecision(Job& job);
Steps runSchedule(Job& job);

}  // namespace netlathe
