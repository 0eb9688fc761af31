#include "ops/onnx/dialect.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "base/sort.h"
#include "ir/model.h"
#include "ops/onnx/families.h"

namespace netlathe {
namespace onnx {
namespace {

#include "ops/onnx/signatures.inc"

/// ONNX Runtime registers this operator of its own in the standard domain.
constexpr std::string_view kVendorOperatorInStandardDomain = "SimplifiedLayerNormalization";

const OpDef* definitionAmong(OpDefs family, std::string_view name) {
  const auto found = std::ranges::find(family, name, &OpDef::name);
  return found == family.end() ? nullptr : &*found;
}

const OpDef* findDefinition(std::string_view domain, std::string_view name) {
  if (domain == kMachineLearningDomain) return definitionAmong(machineLearningOps(), name);
  if (name == kVendorOperatorInStandardDomain) {
    return domain == kStandardDomain ? definitionAmong(microsoftOps(), name) : nullptr;
  }
  if (domain == kMicrosoftDomain) return definitionAmong(microsoftOps(), name);
  for (const auto family :
       {unaryOps,       activationOps, binaryOps,      castOps,    reductionOps,     quantizationOps, randomOps,
        shapeOps,       reshapeOps,    movementOps,    slicingOps, indexingOps,      selectionOps,    sequenceOps,
        controlFlowOps, matrixOps,     convolutionOps, poolingOps, normalizationOps, resamplingOps,   recurrentOps,
        attentionOps,   lossOps,       signalOps,      stringOps}) {
    if (const OpDef* definition = definitionAmong(family(), name)) return definition;
  }
  return nullptr;
}

std::span<const OperatorVersion> versionsOf(std::string_view domain, std::string_view name) {
  const auto key = [](const OperatorVersion& row) { return std::pair(row.signature.domain, row.signature.name); };
  const auto rows = std::ranges::equal_range(kOperatorVersions, std::pair(domain, name), {}, key);
  return {rows.begin(), rows.end()};
}

/// 0 if the domain is not imported, or is imported at two versions: runtimes differ on which one counts.
int64_t importedOpset(std::span<const Opset> opsets, std::string_view domain) {
  int64_t version = 0;
  for (const Opset& opset : opsets) {
    if (canonicalDomain(opset.domain) != domain) continue;
    if (version != 0 && version != opset.version) return 0;
    version = opset.version;
  }
  return version;
}

class OnnxDialect final : public Dialect {
 public:
  std::string_view name() const override { return "onnx"; }

  void resolve(Operator& op, std::span<const Opset> opsets) const override {
    const std::string_view domain = canonicalDomain(op.domain);
    const int64_t opset = importedOpset(opsets, domain);
    op.isStandard = domain == kStandardDomain;
    op.signature = findSignature(domain, op.type, opset);
    op.version = op.signature ? op.signature->since : 0;
    op.definition = nullptr;
    if (opset < (op.isStandard ? kOldestOpset : 1) || opset > newestOpset(domain)) return;
    if (op.signature || domain == kMicrosoftDomain || op.type == kVendorOperatorInStandardDomain) {
      op.definition = findDefinition(domain, op.type);
      if (op.definition && !op.signature) op.version = 1;
    }
  }
};

}  // namespace

int newestOpset(std::string_view domain) {
  if (canonicalDomain(domain) == kStandardDomain) return kNewestStandardOpset;
  if (domain == kMachineLearningDomain) return kNewestMachineLearningOpset;
  return domain == kMicrosoftDomain ? 1 : 0;
}

const Signature* findSignature(std::string_view domain, std::string_view name, int64_t opset) {
  if (opset > newestOpset(domain)) return nullptr;
  const Signature* inForce = nullptr;
  for (const OperatorVersion& version : versionsOf(canonicalDomain(domain), name)) {
    if (version.signature.since <= opset) inForce = version.deprecated ? nullptr : &version.signature;
  }
  return inForce;
}

std::vector<OperatorEntry> allOperators() {
  std::vector<OperatorEntry> entries;
  for (std::span<const OperatorVersion> rest = kOperatorVersions; !rest.empty();) {
    const Signature& first = rest.front().signature;
    const auto versions = versionsOf(first.domain, first.name);
    entries.push_back({first.domain, first.name, versions, findDefinition(first.domain, first.name)});
    rest = rest.subspan(versions.size());
  }
  for (const OpDef& definition : microsoftOps()) {
    const bool isStandard = definition.name == kVendorOperatorInStandardDomain;
    entries.push_back({isStandard ? kStandardDomain : kMicrosoftDomain, definition.name, {}, &definition});
  }
  sortStably(entries, {}, [](const OperatorEntry& entry) { return std::pair(entry.domain, entry.name); });
  return entries;
}

}  // namespace onnx

const Dialect& onnxDialect() {
  static const onnx::OnnxDialect dialect;
  return dialect;
}

}  // namespace netlathe
