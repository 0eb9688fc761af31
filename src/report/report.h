#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/summary.h"
#include "passes/half/half_precision.h"
#include "passes/quantize/record.h"
#include "report/ports.h"
#include "rewrite/log.h"

namespace netlathe {

struct Verification;

/// A node by the names that its file gives it. Many nodes have no name of their own, but results do.
struct NodeLabel {
  std::string name;
  std::string op;
  Strings outputs;
};

/// A node that rewrites made, and the nodes of the original model that it stands for.
struct Origin {
  NodeLabel node;
  std::string_view rule;
  std::vector<NodeLabel> from;
};

/// What an optimization did. The command line, the package and the page all show this.
struct Report {
  Summary before;
  Summary after;
  std::vector<Port> ports;
  /// Of optimizing alone, without reading and writing.
  double seconds = 0;
  std::vector<PassRecord> passes;
  /// Rewrites by rule.
  std::map<std::string_view, uint64_t> rules;
  std::optional<CheckRecord> checks;
  std::optional<std::vector<Origin>> provenance;
  std::optional<HalfPrecisionRecord> halfPrecision;
  std::optional<QuantizationRecord> quantization;
  /// Of `optimize --verify`.
  std::shared_ptr<const Verification> verification;
  /// Sentences about options that would help.
  Strings hints;
};

/// Indented JSON, as docs/command-line.md describes it.
std::string toJson(const Report& report);

}  // namespace netlathe
