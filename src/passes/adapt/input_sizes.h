#pragma once

// Gives inputs other sizes than those that the file fixes, and rewrites the constants that hold the old ones.

#include <string>
#include <vector>

#include "base/steps.h"
#include "ir/model.h"
#include "rewrite/log.h"

namespace netlathe {

/// One size that the file fixes at `from`, and that is to be another number or a name.
struct SizeChange {
  std::string input;
  size_t axis = 0;
  int64_t from = 0;
  DeclaredDim to;
};

using SizeChanges = std::vector<SizeChange>;

/// Does what `setInputShape` does for the sizes that the file leaves open, and returns the changes to the others.
SizeChanges setOpenSizes(Model& model, const std::string& input, std::vector<DeclaredDim> sizes);

/// Changes to inputs that are gone by now are left out. If the model cannot follow, the Error names the node.
Steps changeFixedSizes(Model& model, SizeChanges changes, RewriteLog& log);

/// Throws an Error that names the first node which runs, and is proved unable to with its inferred sizes.
void requireSizesFit(const Model& model);

namespace adapt {

/// Each axis is the batch of its input, and all have the same old and new size.
void changeBatch(Model& model, const SizeChanges& changes);
/// Heights, widths and lengths.
void changeExtents(Model& model, const SizeChanges& changes);

/// Null if it is gone.
Value* changedInput(const Model& model, const SizeChange& change);
/// The new size, which is at least 1.
Dim newSize(Model& model, const SizeChange& change);
/// After the graph is rewritten: makes the declarations follow.
void declareChanges(Model& model, const SizeChanges& changes);
/// Throws for a node that is proved unable to run.
void requireFit(const Node& node);

}  // namespace adapt
}  // namespace netlathe
