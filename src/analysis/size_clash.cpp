#include "analysis/size_clash.h"

#include "ir/clash.h"

namespace netlathe {
namespace {

bool permutationMisfits(const Node& node) {
  const Dims* sizes = clash::shape(node, 0);
  if (!sizes || (node.input(1) && !node.input(1)->constant())) return false;
  const std::optional<Ints> permutation = node.op().definition->permutation(node);
  return !permutation || permutation->size() != sizes->size();
}

Clash clashOf(const Node& node) {
  if (node.isOpaque() || !node.op().isStandard) return Clash::None;
  const OpDef& definition = *node.op().definition;
  if (definition.permutation && permutationMisfits(node)) return Clash::OfRanks;
  // The axis of a quantization means nothing while there is one scale.
  Clash found = definition.clash ? definition.clash(node) : node.has(kQuantizes) ? Clash::None : clash::inAxis(node);
  if (found == Clash::None && node.has(kBroadcasting)) found = clash::inBroadcast(node);
  if (found == Clash::None && node.has(kReshapes)) found = clash::inCount(node);
  if (found == Clash::None && node.has(kReduces)) found = clash::inReducedAxes(node);
  return found;
}

}  // namespace

bool hasSizeClash(const Node& node) { return clashOf(node) != Clash::None; }

bool hasRankClash(const Node& node) { return clashOf(node) == Clash::OfRanks; }

}  // namespace netlathe
